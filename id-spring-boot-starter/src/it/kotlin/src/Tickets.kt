package tickets

import com.baomidou.mybatisplus.core.mapper.BaseMapper
import dev.sleet.spring.IdAsString
import dev.sleet.spring.SleetId
import org.apache.ibatis.annotations.Mapper
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.boot.runApplication
import org.springframework.jdbc.core.JdbcTemplate

class Ticket(@SleetId val id: Long? = null) {
    @SleetId(number = "seat")
    lateinit var seat: String
}

@Mapper
interface Tickets : BaseMapper<Ticket>

@JvmInline
value class TicketId(val value: Long)

data class Booking(@IdAsString val id: TicketId, @IdAsString val of: TicketId?, @IdAsString val others: List<TicketId>)

class Seat(@IdAsString var id: Long)

@EnableAutoConfiguration
class BoxOffice

fun expect(actual: Any?, expected: Any) = check(actual == expected) { "Expected $expected, but got $actual" }

fun main() {
    val booking = Booking(TicketId(1), TicketId(2), listOf(TicketId(3)))
    val json = """{"id":"1","of":"2","others":["3"]}"""
    val jackson2 = com.fasterxml.jackson.module.kotlin.jacksonObjectMapper()
    val jackson3 = tools.jackson.module.kotlin.jacksonObjectMapper()
    expect(jackson2.writeValueAsString(booking), json)
    expect(jackson3.writeValueAsString(booking), json)
    expect(jackson2.readValue(json, Booking::class.java), booking)
    expect(jackson3.readValue(json, Booking::class.java), booking)
    expect(com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(Seat(4)), """{"id":"4"}""")
    expect(tools.jackson.databind.ObjectMapper().writeValueAsString(Seat(4)), """{"id":"4"}""")

    runApplication<BoxOffice>("--sleet.in-memory=true", "--sleet.numbers.seat.template=S{n:2}").use { app ->
        val sql = app.getBean(JdbcTemplate::class.java)
        sql.execute("CREATE TABLE ticket (id BIGINT PRIMARY KEY, seat VARCHAR(8))")
        app.getBean(Tickets::class.java).insert(Ticket())
        println("stored " + sql.queryForObject("SELECT seat FROM ticket", String::class.java))
    }
}
