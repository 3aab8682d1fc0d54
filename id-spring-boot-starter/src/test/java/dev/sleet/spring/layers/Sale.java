package dev.sleet.spring.layers;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import dev.sleet.spring.SleetId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.data.relational.core.mapping.Table;

/** One entity that every library can store, with an attribute for each kind of source. */
@Entity(name = "sale")
@Table("sale")
@TableName("sale")
public class Sale {
    @Id
    @org.springframework.data.annotation.Id
    @TableId
    @SleetId
    Long id;

    @SleetId(key = "receipt")
    long receipt;

    @SleetId(generator = "tickets")
    String ticket;

    @SleetId(number = "order")
    String serial;

    String note;
}
