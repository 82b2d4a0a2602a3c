#pragma once

#include <cstdint>

namespace losable::core {

/// Whether a query's answer can still come, given the losses between its begin and its end.
class QuerySpan {
public:
    void begin(bool issued) { phase_ = issued ? Phase::begun : Phase::broken; }
    void end(bool issued) { phase_ = issued && phase_ != Phase::broken ? Phase::awaited : Phase::idle; }
    /// Its object is gone.
    void lose() { phase_ = phase_ == Phase::begun || phase_ == Phase::broken ? Phase::broken : Phase::idle; }

    [[nodiscard]] bool awaited() const { return phase_ == Phase::awaited; }
    [[nodiscard]] bool broken() const { return phase_ == Phase::broken; }

private:
    /// A broken one began on an object that is gone, and would answer for only a part of its span.
    enum class Phase : std::uint8_t { idle, begun, broken, awaited };

    Phase phase_ = Phase::idle;
};

} // namespace losable::core
