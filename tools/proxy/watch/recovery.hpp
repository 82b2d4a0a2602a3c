#pragma once

#include "proxy/com/device.hpp"
#include "proxy/watch/journal.hpp"

namespace losable::proxy {

/// Follows the program from a loss to its next frame, and says so if it never gets there. Hold the mutex
/// for every call.
class Recovery {
public:
    Recovery(Journal& journal, std::uint64_t patience_ms) : journal_(journal), patience_ms_(patience_ms) {}

    [[nodiscard]] bool open() const { return episode_.has_value(); }
    /// Open, and the device has been neither reset nor replaced.
    [[nodiscard]] bool device_away() const { return episode_ && !episode_->repaired; }
    /// Whether a crash now is likely to be about a loss or a Reset.
    [[nodiscard]] bool troubled() const;

    void lost(Device& device, bool injected, std::string detail);
    /// A call answered that the device is lost. `resettable` if a Reset could succeed now.
    void told(const Site& site, bool resettable);
    /// `explained` if a finding says why.
    void reset_failed(bool explained);
    /// By a Reset, or as a new device.
    void repaired(const Device& device);
    void presented(const Device& device);

    /// From another thread, now and then. True once the program has had its chance and not recovered.
    bool check(Lock& lock);
    void at_exit();

private:
    struct Episode {
        const Device* device;
        DWORD thread;
        HWND window;
        bool injected;
        /// Since when recovery has been up to the program. A real loss lasts as long as the user likes.
        std::optional<std::uint64_t> due_since_ms{};
        std::uint64_t last_heard_ms = 0;
        std::optional<Site> told{};
        /// How often it was told while a Reset could succeed.
        std::uint64_t chances = 0;
        bool explained = false;
        bool repaired = false;
        bool judged = false;
    };

    void report_never_reset(std::string detail);
    void close();

    Journal& journal_;
    std::uint64_t patience_ms_;
    std::optional<Episode> episode_;
    std::optional<std::uint64_t> troubled_frame_;
    /// A Reset that no loss called for was refused, and none has succeeded since.
    std::optional<std::uint64_t> refused_since_ms_;
};

} // namespace losable::proxy
