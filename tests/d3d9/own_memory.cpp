#include "d3d9/own_memory.hpp"

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<std::size_t> bytes_in_use{0};
}

std::size_t test::own_bytes() {
    return bytes_in_use;
}

void* operator new(std::size_t size) {
    void* const memory = std::malloc(size != 0 ? size : 1);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    bytes_in_use += _msize(memory);
    return memory;
}

void operator delete(void* memory) noexcept {
    bytes_in_use -= memory != nullptr ? _msize(memory) : 0;
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}
