#pragma once

#include <cstddef>
#include <list>
#include <memory_resource>
#include <mutex>

namespace losable::core {

/// Memory for the resources themselves. They come in a few sizes and by the thousand, and a general
/// heap costs more than all the rest of enrolling. Any thread. It must outlive its records.
class RecordPool {
public:
#ifdef __SANITIZE_ADDRESS__
    /// One record to a slab, so that the sanitizer sees each of them end.
    static constexpr std::size_t usual_slab_bytes = 0;
#else
    static constexpr std::size_t usual_slab_bytes = std::size_t{16} << 10;
#endif

    explicit RecordPool(std::size_t slab_bytes = usual_slab_bytes);
    ~RecordPool();

    /// Fails as operator new does.
    [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment);
    static void free(void* record) noexcept;

    [[nodiscard]] std::size_t slabs() const;

private:
    struct Slab;
    struct Shelf;

    const std::size_t slab_bytes_;
    mutable std::mutex mutex_;
    /// The slabs' bookkeeping lies together, so that it stays in the cache.
    std::pmr::unsynchronized_pool_resource headers_{std::pmr::new_delete_resource()};
    std::list<Shelf> shelves_;
    std::size_t slabs_ = 0;
};

} // namespace losable::core
