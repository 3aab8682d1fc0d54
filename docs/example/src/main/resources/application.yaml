sleet:
  migrate: true

spring.jpa.open-in-view: false

management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health.show-details: always
