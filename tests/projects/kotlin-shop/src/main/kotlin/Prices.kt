package shop

const val LIGHT_FEE = 3

inline fun doubled(value: () -> Int): Int = value() * 2

fun discount(total: Int): Int {
    if (total > 100) {
        return total - 10
    }
    return total
}

fun tax(total: Int): Int {
    return total / 5
}
