package shop

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class PricesTest {
    @Test
    fun `a large order is cheaper`() = assertEquals(190, discount(200))

    @Test
    fun taxes() = assertEquals(2, tax(10))
}

class CopiedCodeTest {
    @Test
    fun constant() = assertEquals(3, LIGHT_FEE)

    @Test
    fun inlined() = assertEquals(4, doubled { 2 })
}
