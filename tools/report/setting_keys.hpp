#pragma once

#include "report/settings.hpp"

#include <span>

// Each setting as text. losable.ini and losable.exe's options both go through this table.
namespace losable::report {

enum class KeyScope : std::uint8_t { file_only, any_mode, test_mode, rescue_mode };

struct SettingKey {
    /// "lose_at_frame", which is --lose-at-frame on the command line.
    std::string_view name;
    /// What the value looks like: "N". Empty for a switch.
    std::string_view placeholder;
    std::string_view help;
    KeyScope scope;
    /// Throws FileError with a phrase that says what the value should be. A list adds to itself.
    void (*parse)(Settings& settings, std::string_view value);
    std::string (*print)(const Settings& settings);

    [[nodiscard]] bool is_list() const { return placeholder.ends_with("..."); }
};

[[nodiscard]] std::span<const SettingKey> setting_keys();

/// Call it after the last parse.
void sort_lists(Settings& settings);

/// In lower case, with hyphens and spaces as underscores.
[[nodiscard]] std::string fold_name(std::string_view name);
[[nodiscard]] std::string_view trim(std::string_view text);

} // namespace losable::report
