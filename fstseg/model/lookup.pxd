from libc.stdint cimport uint16_t, uint32_t, uint64_t

from fstseg.model.layout cimport DIGIT, FIRST_CLASS, LETTER, NEVER, Index, Step, Symbol, follow
from fstseg.model.tables cimport Tables


cdef struct Walk:           # Where a machine stands after the symbols that it has read.
    const Step* steps
    const uint16_t* columns
    uint32_t state
    Index cost
    Index final             # The cost of stopping here, or NEVER.

cdef inline Symbol symbol_of(Tables tables, uint32_t code) noexcept nogil:
    return tables.symbols[tables.blocks[code >> 8] << 8 | code & 0xFF]

cdef inline Walk start_walk(Tables tables, Index machine) noexcept nogil:
    cdef const uint16_t* columns = tables.columns + tables.machines[machine].columns
    return Walk(tables.steps, columns, tables.machines[machine].start, 0, NEVER)

cdef inline bint walk_on(Walk* walk, const Symbol* symbols, Index size) noexcept nogil:
    """Read so many symbols. False if the machine has no arc for one of them."""
    cdef const Step* step
    for i in range(size):
        step = follow(walk.steps, walk.state, walk.columns[symbols[i]])
        if step == NULL:
            return False
        walk.state, walk.cost, walk.final = step.state, walk.cost + step.cost, step.final
    return True

cdef inline Index bank_count(Tables tables) noexcept nogil:
    return (tables.machine_count + 63) // 64

cdef inline uint64_t may_start(Tables tables, Index bank, const Symbol* symbols) noexcept nogil:
    """A bit for each of a bank's machines whose match can begin with the next three symbols."""
    cdef Index row = bank * tables.symbol_count
    return (
        tables.filters[row + symbols[0]].at[0]
        & tables.filters[row + symbols[1]].at[1]
        & tables.filters[row + symbols[2]].at[2]
    )

cdef inline uint64_t may_pass_run(Tables tables, Index bank, const Symbol* symbols) noexcept nogil:
    """Likewise for those that can take what follows the run of digits or letters here, if any.

    This spares a plain English word the machines of URLs, e-mail addresses and codes.
    """
    cdef Index shape = tables.characters[symbols[0]].shape, size = 1
    if shape != DIGIT and shape != LETTER:
        return ~(<uint64_t> 0)
    while tables.characters[symbols[size]].shape == shape:
        size += 1
    cdef Index row = bank * tables.symbol_count + symbols[size]
    if shape == DIGIT:
        return tables.run_filters[row].after_digits
    return tables.run_filters[row].after_letters

cdef inline Index kind_of(Tables tables, uint32_t label) noexcept nogil:
    return tables.entries[label].kind

cdef inline Index machine_kind(Tables tables, Index machine) noexcept nogil:
    return kind_of(tables, FIRST_CLASS + machine)


cdef uint32_t listed_label(Tables tables, const Symbol* symbols, Index size) noexcept nogil
cdef uint32_t sure_label(Tables tables, const Symbol* symbols, Index size) noexcept nogil
cdef Index machine_for(Tables tables, const Symbol* symbols, Index size, Index kind) noexcept nogil
cdef Index likely_machine(Tables tables, const Symbol* symbols, Index size, Index kind) noexcept nogil
cdef bint is_common(Tables tables, uint32_t label) noexcept nogil
