package dev.sleet.client.programs;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.sleet.client.SleetClient;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** Stores two rows through MyBatis-Plus, in Java 8. A subclass that is made from the recipe supplies the rest. */
public abstract class Shop {
    public static class Purchase {
        @TableId(type = IdType.ASSIGN_ID)
        public Long id;
    }

    public interface Purchases extends BaseMapper<Purchase> {}

    abstract SqlSessionFactory sessions(MybatisConfiguration configuration, SleetClient sleet);

    void run(String address, String token, String sqliteUrl) {
        System.out.println(System.getProperty("java.specification.version"));
        MybatisConfiguration configuration = new MybatisConfiguration(new Environment(
                "shop", new JdbcTransactionFactory(), new UnpooledDataSource("org.sqlite.JDBC", sqliteUrl, "", "")));
        configuration.addMapper(Purchases.class);
        try (SleetClient sleet = SleetClient.builder(address).token(token).build();
                SqlSession session = sessions(configuration, sleet).openSession(true)) {
            session.getMapper(Purchases.class).insert(new Purchase());
            session.getMapper(Purchases.class).insert(new Purchase());
        }
    }
}
