#pragma once

#include "core/registry.hpp"

#include <losable/device_base.hpp>

namespace losable::core {

struct Fault {
    Cause cause = Cause::lost;
    std::int32_t native = 0;
    /// The name of `native`, where that tells more than `cause`. Static text.
    std::string_view reason{};
};

/// What the device says of itself.
struct Probe {
    std::optional<Fault> fault{};
    /// A reset cannot succeed yet.
    bool must_wait = false;
    /// Nobody would see a frame.
    bool hidden = false;
};

/// How a reset, or the making of a new device, went.
struct Attempt {
    enum class Outcome : std::uint8_t {
        done,
        /// It ran into `fault`.
        faulted,
        /// The program is in the way, so only the program can help.
        blocked,
        failed,
    };

    Outcome outcome = Outcome::done;
    Status error{};
    Fault fault{};
};

class Backend;

/// The recovery state machine. It never blocks, and reads time only from the registry's clock.
class Supervisor {
public:
    Supervisor(Registry& registry, Backend& backend);

    // The device's thread.

    /// Advances any recovery and does the frame's housekeeping. Empty if the program can draw;
    /// otherwise how long it should rest.
    [[nodiscard]] std::optional<Duration> step();
    /// The housekeeping, for a program that resets the device itself.
    void maintain();
    /// The public pair, for that program. Fails if a lock keeps an object alive.
    Status before_reset(Recovery kind);
    Status after_reset(const Attempt& attempt);
    /// The first device could not be made yet.
    void start_without_device();
    /// Reports why a change was not made, and keeps it for problem().
    void refuse(const Error& error);

    // Any thread. These only set flags.

    void notice(Fault fault);
    void simulate(Cause cause);
    void request_reset() { reset_requested_ = true; }
    void try_again() { retry_requested_ = true; }
    /// A fault is known that no step has taken up yet.
    [[nodiscard]] bool fault_pending() const { return has_fault_; }
    /// The same, and it is more than a change of display mode.
    [[nodiscard]] bool loss_pending() const;
    [[nodiscard]] DeviceStatus status() const { return status_; }
    [[nodiscard]] Status problem() const;

private:
    [[nodiscard]] DeviceStatus advance(Duration now);
    [[nodiscard]] bool begin_requested_reset();
    [[nodiscard]] DeviceStatus conclude(const Attempt& attempt, Duration now);
    [[nodiscard]] std::optional<Fault> take_fault(bool simulated_only);
    void note_cause(const Fault& fault);
    void escalate(Fault fault, Duration now);
    void give_up(std::string_view cause, std::int32_t native);
    void set_problem(Status problem);
    [[nodiscard]] Recovery recovery_for(Cause cause) const;
    [[nodiscard]] DeviceStatus waiting_status() const;

    Registry& registry_;
    Backend& backend_;

    std::atomic<bool> reset_requested_{false};
    std::atomic<bool> retry_requested_{false};
    std::atomic<bool> has_fault_{false};
    std::atomic<DeviceStatus> status_{DeviceStatus::ready};
    mutable std::mutex mutex_;
    std::optional<Fault> noticed_;
    std::optional<Fault> simulated_;
    Status problem_;

    /// The recovery that is due, and the worst thing that led to it.
    std::optional<Recovery> need_;
    Cause cause_ = Cause::requested;
    Duration next_attempt_ = Duration::min();
    Duration born_;
    std::uint32_t failures_ = 0;
    std::uint32_t short_lives_ = 0;
    std::uint64_t losses_ = 0;
    bool blocked_ = false;
    bool gave_up_ = false;
};

/// A graphics API as the supervisor sees it. Every call is made on the device's thread.
class Backend : public DeviceLink {
public:
    explicit Backend(Registry& registry) : registry_(registry), supervisor_(registry, *this) {}

    /// Called every frame, so it must be cheap while all is well.
    [[nodiscard]] virtual Probe probe() = 0;
    /// Whether the window's size, or a request, differs from what is in force.
    [[nodiscard]] virtual bool wants_change() = 0;
    /// False while the window is minimised or empty, when no reset may be tried.
    [[nodiscard]] virtual bool has_area() = 0;
    [[nodiscard]] virtual Recovery cheapest_reset() const = 0;
    /// What Cause::lost calls for. An API without a plain reset answers new_device.
    [[nodiscard]] virtual Recovery reset_after_loss() const { return Recovery::reset; }
    [[nodiscard]] virtual bool can_replace() const = 0;
    /// Fails if a reset is known to be blocked, so that a healthy device can be left in service.
    virtual Status find_blockers() = 0;
    [[nodiscard]] virtual Attempt reset() = 0;
    [[nodiscard]] virtual Attempt replace() = 0;
    /// Ends a frame.
    virtual Status present() { return {}; }
    /// Waits for at most `time`, or until the window has a message.
    virtual void rest(Duration time) = 0;

    [[nodiscard]] Registry& registry() const { return registry_; }
    [[nodiscard]] Supervisor& supervisor() { return supervisor_; }

private:
    Registry& registry_;
    Supervisor supervisor_;
};

/// How the rest of a back end finds its `Derived`, the Backend that is linked to the registry.
template <class Derived>
class BackendOf : public Backend {
public:
    /// Makes a registry with a back end and no device.
    [[nodiscard]] static std::shared_ptr<Registry> make_registry(RecoveryOptions options) {
        auto made = std::make_shared<Registry>(std::move(options));
        made->link(std::make_unique<Derived>(*made));
        return made;
    }
    [[nodiscard]] static Derived& of(Registry& linked) { return static_cast<Derived&>(linked.link()); }
    [[nodiscard]] static Derived& of(const Owner& owner) { return of(Access::registry(owner)); }
    [[nodiscard]] static Derived& of(const Resource& resource) { return of(*entry_of(resource).registry); }

private:
    friend Derived;

    explicit BackendOf(Registry& linked) : Backend(linked) {}
};

} // namespace losable::core
