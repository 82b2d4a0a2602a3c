#pragma once

#include "report/report.hpp"

namespace losable::report {

/// The values are losable.exe's exit codes.
enum class Outcome : std::uint8_t { clean = 0, findings = 1, inconclusive = 2 };

struct Verdict {
    Outcome outcome = Outcome::clean;
    std::uint64_t findings = 0;
    /// Those of them that rescue saved the program from.
    std::uint64_t rescued = 0;
    /// What kept the tool from doing its whole job, in sentences. There may be findings all the same.
    std::vector<std::string> problems{};
};

[[nodiscard]] Verdict judge(const Report& report);

} // namespace losable::report
