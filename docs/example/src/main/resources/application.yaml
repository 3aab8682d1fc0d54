sleet:
  migrate: true
  generator.layout: default
  numbers.order:
    template: "ORD{date:yyyyMMdd}-{n:6}"
    zone: UTC

spring.jpa.open-in-view: false

management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health.show-details: always
