package com.example.orders;

import dev.sleet.spring.IdAsString;
import dev.sleet.spring.SleetId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
public class Order {
    @Id
    @SleetId
    @IdAsString
    private Long id;

    /** For people: it is short, and starts again each day. */
    @SleetId(number = "order")
    private String number;

    private String item;

    protected Order() {}

    Order(String item) {
        this.item = item;
    }

    public Long getId() {
        return id;
    }

    public String getNumber() {
        return number;
    }

    public String getItem() {
        return item;
    }
}
