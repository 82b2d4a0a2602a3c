#include "core/record_pool.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

namespace losable::core {
namespace {

/// The word before a record names its slab, or while it is free the next free record.
void*& word_before(void* record) {
    return *(static_cast<void**>(record) - 1);
}

} // namespace

/// The slabs of one size of record.
struct RecordPool::Shelf {
    RecordPool& pool;
    std::size_t stride;
    std::size_t alignment;
    /// Those with room. A slab belongs to its records, and goes with the last.
    std::vector<Slab*> open{};
};

struct RecordPool::Slab {
    Slab(Shelf& owner, std::size_t records)
        : shelf(owner), memory(new std::byte[records * owner.stride + owner.alignment]) {
        void* first = memory.get() + sizeof(void*);
        std::size_t room = owner.alignment;
        std::align(owner.alignment, 0, first, room);
        while (records-- != 0) {
            give_back(static_cast<std::byte*>(first) + records * owner.stride);
        }
    }

    void give_back(void* record) {
        if (first_free == nullptr) {
            place = shelf.open.size();
            shelf.open.push_back(this);
        }
        word_before(record) = std::exchange(first_free, record);
    }

    void close() const {
        shelf.open.back()->place = place;
        shelf.open[place] = shelf.open.back();
        shelf.open.pop_back();
    }

    Shelf& shelf;
    std::unique_ptr<std::byte[]> memory;
    /// In Shelf::open.
    std::size_t place = 0;
    void* first_free = nullptr;
    std::size_t used = 0;
};

RecordPool::RecordPool(std::size_t slab_bytes) : slab_bytes_(slab_bytes) {}

RecordPool::~RecordPool() = default;

void* RecordPool::allocate(std::size_t size, std::size_t alignment) {
    alignment = std::max(alignment, alignof(void*));
    const std::size_t stride = (size + sizeof(void*) + alignment - 1) & ~(alignment - 1);
    const auto suits = [&](const Shelf& shelf) {
        return shelf.stride == stride && shelf.alignment == alignment;
    };
    const std::lock_guard lock(mutex_);
    auto shelf = std::ranges::find_if(shelves_, suits);
    if (shelf == shelves_.end()) {
        shelf = shelves_.insert(shelf, {*this, stride, alignment});
    }
    if (shelf->open.empty()) {
        shelf->open.reserve(std::bit_ceil(++slabs_)); // So that freeing never allocates.
        (void)std::pmr::polymorphic_allocator<>(&headers_).new_object<Slab>(
            *shelf, std::max<std::size_t>(slab_bytes_ / stride, 1));
    }
    Slab& slab = *shelf->open.back();
    void* const record = slab.first_free;
    slab.first_free = std::exchange(word_before(record), &slab);
    ++slab.used;
    if (slab.first_free == nullptr) {
        slab.close();
    }
    return record;
}

void RecordPool::free(void* record) noexcept {
    Slab* const slab = static_cast<Slab*>(word_before(record));
    RecordPool& pool = slab->shelf.pool;
    const std::lock_guard lock(pool.mutex_);
    slab->give_back(record);
    if (--slab->used == 0) {
        slab->close();
        --pool.slabs_;
        std::pmr::polymorphic_allocator<>(&pool.headers_).delete_object(slab);
    }
}

std::size_t RecordPool::slabs() const {
    const std::lock_guard lock(mutex_);
    return slabs_;
}

} // namespace losable::core
