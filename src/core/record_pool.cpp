#include "core/record_pool.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

namespace losable::core {
namespace {

/// The word before a record names its slab, or while it is free the next free record.
void*& word_before(void* record) {
    return *(static_cast<void**>(record) - 1);
}

} // namespace

/// The slabs of one size of record. Those with room come first.
struct RecordPool::Shelf {
    RecordPool& pool;
    std::size_t stride;
    std::size_t alignment;
    std::list<Slab> slabs{};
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

    void give_back(void* record) { word_before(record) = std::exchange(first_free, record); }

    Shelf& shelf;
    std::unique_ptr<std::byte[]> memory;
    std::list<Slab>::iterator place;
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
    std::list<Slab>& slabs = shelf->slabs;
    if (slabs.empty() || slabs.front().first_free == nullptr) {
        slabs.emplace_front(*shelf, std::max<std::size_t>(slab_bytes_ / stride, 1));
        slabs.front().place = slabs.begin();
    }
    Slab& slab = slabs.front();
    void* const record = slab.first_free;
    slab.first_free = std::exchange(word_before(record), &slab);
    ++slab.used;
    if (slab.first_free == nullptr) {
        slabs.splice(slabs.end(), slabs, slab.place);
    }
    return record;
}

void RecordPool::free(void* record) noexcept {
    Slab& slab = *static_cast<Slab*>(word_before(record));
    std::list<Slab>& slabs = slab.shelf.slabs;
    const std::lock_guard lock(slab.shelf.pool.mutex_);
    if (--slab.used == 0) {
        slabs.erase(slab.place);
        return;
    }
    if (slab.first_free == nullptr) {
        slabs.splice(slabs.begin(), slabs, slab.place);
    }
    slab.give_back(record);
}

std::size_t RecordPool::slabs() const {
    const std::lock_guard lock(mutex_);
    std::size_t count = 0;
    for (const Shelf& shelf : shelves_) {
        count += shelf.slabs.size();
    }
    return count;
}

} // namespace losable::core
