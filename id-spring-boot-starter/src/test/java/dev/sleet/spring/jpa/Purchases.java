package dev.sleet.spring.jpa;

import org.springframework.data.jpa.repository.JpaRepository;

interface Purchases extends JpaRepository<Shop.Purchase, Long> {}
