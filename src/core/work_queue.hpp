#pragma once

#include "core/access.hpp"

namespace losable::core {

/// A doubly linked list threaded through the resources, so that no operation allocates or searches.
class WorkQueue {
public:
    [[nodiscard]] Resource* front() const { return front_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] static Resource* next(Resource& resource) { return links(resource).next; }

    void push_front(Resource& resource) { insert(resource, nullptr, front_); }
    void push_back(Resource& resource) { insert(resource, back_, nullptr); }

    void remove(Resource& resource) {
        const auto [previous, following] = links(resource);
        (previous != nullptr ? links(*previous).next : front_) = following;
        (following != nullptr ? links(*following).previous : back_) = previous;
        --size_;
    }

private:
    static detail::ListLinks& links(Resource& resource) { return entry_of(resource).queued; }

    void insert(Resource& resource, Resource* previous, Resource* following) {
        links(resource) = {previous, following};
        (previous != nullptr ? links(*previous).next : front_) = &resource;
        (following != nullptr ? links(*following).previous : back_) = &resource;
        ++size_;
    }

    Resource* front_ = nullptr;
    Resource* back_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace losable::core
