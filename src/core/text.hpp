#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace losable::core {

inline void append(std::string& text, std::string_view part) {
    text += part;
}

template <std::integral Number>
void append(std::string& text, Number part) {
    text += std::to_string(part);
}

/// Joins strings and integers. The library cannot use fmt, and not every compiler has <format>.
template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
    std::string text;
    (append(text, parts), ...);
    return text;
}

} // namespace losable::core
