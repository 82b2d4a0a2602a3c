#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// The little that the core needs from the operating system.
namespace losable::os {

/// Never 0. Several times cheaper than std::this_thread::get_id() under mingw.
[[nodiscard]] std::uintptr_t current_thread();

void write_to_debugger(const std::string& utf8);

/// Zeroed memory that takes address space only while it is mapped.
class Section {
public:
    explicit Section(std::size_t size);
    ~Section();
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;

    [[nodiscard]] bool valid() const { return handle_ != no_handle; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Null if no address range is free.
    [[nodiscard]] std::byte* map() const;
    void unmap(std::byte* view) const;

private:
    static constexpr std::intptr_t no_handle = -1;

    std::size_t size_;
    std::intptr_t handle_ = no_handle;
};

} // namespace losable::os
