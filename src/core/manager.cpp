// The public faces of the registry: handles, Owner and Manager.
#include <losable/manager.hpp>

#include "core/registry.hpp"
#include "core/text.hpp"

namespace losable {
namespace {

void report_release(const Resource& resource, const Status& status) {
    if (!status) {
        const detail::Entry& entry = core::entry_of(resource);
        const std::string cause =
            core::concat("Releasing ", core::name_of(resource), ": ", status.error().cause());
        entry.registry->log().report({status.error().code, cause, status.error().native}, entry.id);
    }
}

class Hook : public Resource {
public:
    Hook(Callback<Recovery> lost, Callback<Recovery> reset)
        : Resource({.kind = "hook", .borrowed = true}), lost_(std::move(lost)), reset_(std::move(reset)) {}

private:
    void on_lost(Recovery kind) override { report_release(*this, lost_(kind)); }
    Status on_reset(Recovery kind) override { return reset_(kind); }

    Callback<Recovery> lost_;
    Callback<Recovery> reset_;
};

class Integration : public Resource {
public:
    explicit Integration(BasicLifecycle<void> calls)
        : Resource({.kind = "integration"}), calls_(std::move(calls)) {}

private:
    void on_lost(Recovery kind) override {
        if (std::exchange(is_reset_, false)) {
            report_release(*this, calls_.on_lost());
        }
        if (kind == Recovery::new_device && std::exchange(is_created_, false)) {
            report_release(*this, calls_.destroy());
        }
    }

    Status on_reset(Recovery /*kind*/) override {
        if (Status status = is_created_ ? Status() : calls_.create(native_device()); !status) {
            return status;
        }
        is_created_ = is_reset_ = true;
        return calls_.on_reset();
    }

    BasicLifecycle<void> calls_;
    bool is_created_ = false;
    bool is_reset_ = false;
};

core::Registry& registry_of(const Resource& resource) {
    return *core::entry_of(resource).registry;
}

} // namespace

Error core::empty_handle() {
    return {Code::invalid_argument, "The handle is empty"};
}

void* detail::allocate_record(core::Registry& registry, std::size_t size, std::size_t alignment) {
    return registry.records().allocate(size, alignment);
}

void detail::free_record(void* record) noexcept {
    core::RecordPool::free(record);
}

void* Resource::native_device() const {
    return entry_.registry->link().native_device();
}

ResourceHandle& ResourceHandle::operator=(ResourceHandle&& other) noexcept {
    Resource* const taken = other.take();
    const ResourceHandle old(take());
    resource_ = taken;
    return *this;
}

void ResourceHandle::reset() noexcept {
    Resource* const resource = take();
    if (resource == nullptr) {
        return;
    }
    // Fetches the rest of the record now, since behind a lock each part would be waited for in turn.
    (void)resource->entry_.bytes.load(std::memory_order_relaxed);
    (void)resource->entry_.parked.load(std::memory_order_relaxed);
    if (resource->entry_.sharers == 0 || resource->entry_.sharers.fetch_sub(1) == 0) {
        registry_of(*resource).leave(*resource);
    }
}

ResourceInfo ResourceHandle::info() const {
    return resource_ != nullptr ? core::Registry::info(*resource_) : ResourceInfo{};
}

Status ResourceHandle::depend_on(const ResourceHandle& other) {
    return resource_ != nullptr ? registry_of(*resource_).depend(*resource_, other.resource_)
                                : core::empty_handle();
}

Status ResourceHandle::restore() const {
    return resource_ != nullptr ? registry_of(*resource_).require(*resource_) : core::empty_handle();
}

void* ResourceHandle::object_slowly() const {
    if (resource_ == nullptr) {
        return nullptr;
    }
    core::Registry& registry = registry_of(*resource_);
    const std::size_t changes = registry.changes().load(std::memory_order_acquire);
    void* const ready = resource_->entry_.ready.load(std::memory_order_relaxed);
    if (ready == nullptr) {
        return registry.object_of(*resource_); // Its callbacks may move or destroy this handle.
    }
    if (registry.on_device_thread()) {
        cached_ = ready;
        changes_ = &registry.changes();
        changes_seen_ = changes;
    }
    return ready;
}

Owner::Owner(std::shared_ptr<core::Registry> registry) : registry_(std::move(registry)) {}

Owner::~Owner() {
    if (registry_) {
        registry_->close();
    }
}

Owner& Owner::operator=(Owner&& other) noexcept {
    const Owner old(std::exchange(registry_, std::move(other.registry_)));
    return *this;
}

Result<ResourceHandle> Owner::enrol(std::unique_ptr<Resource> resource, const Label& label) {
    auto enrolled = registry_->enrol(std::move(resource), label);
    if (!enrolled) {
        return enrolled.error();
    }
    return ResourceHandle(*enrolled);
}

Result<ResourceHandle> Owner::hook(const Label& label, Callback<Recovery> on_lost,
                                   Callback<Recovery> on_reset) {
    return core::make_as<ResourceHandle, Hook>(*this, label, std::move(on_lost), std::move(on_reset));
}

Result<ResourceHandle> Owner::enrol_untyped(const Label& label, BasicLifecycle<void> calls) {
    return core::make_as<ResourceHandle, Integration>(*this, label, std::move(calls));
}

Status Owner::restore_all() {
    const Status allowed = registry_->check_top_level("restore_all()");
    return allowed ? registry_->restore_all() : allowed;
}

std::vector<ResourceInfo> Owner::resources() const {
    return registry_->resources();
}

std::vector<Diagnostic> Owner::diagnostics() const {
    return registry_->log().list();
}

std::optional<RecoveryReport> Owner::last_recovery() const {
    return registry_->last_recovery();
}

std::uint64_t Owner::generation() const {
    return registry_->generation();
}

Manager::Manager(RecoveryOptions options) : Owner(std::make_shared<core::Registry>(std::move(options))) {}

void Manager::before_reset(Recovery kind, Cause cause) {
    if (registry().check_top_level("before_reset()")) {
        registry().before_reset(kind, cause);
    }
}

void Manager::after_reset() {
    if (registry().check_top_level("after_reset()")) {
        registry().after_reset();
    }
}

void Manager::maintain() {
    if (registry().check_top_level("maintain()")) {
        registry().maintain();
    }
}

} // namespace losable
