#pragma once

#include "core/access.hpp"

#include <set>
#include <vector>

// The graph of declared dependencies. The caller holds the registry's lock.
namespace losable::core {

struct OlderFirst {
    bool operator()(const Resource* left, const Resource* right) const {
        return entry_of(*left).id < entry_of(*right).id;
    }
};

struct NewerFirst {
    bool operator()(const Resource* left, const Resource* right) const { return OlderFirst()(right, left); }
};

struct Edges {
    std::set<Resource*, OlderFirst> needs;
    std::set<Resource*, NewerFirst> needed_by;
};

class DependencyGraph {
public:
    /// False, with nothing changed, if that would close a cycle.
    [[nodiscard]] bool connect(Resource& dependant, Resource& needed);
    static void disconnect(Resource& resource);
    /// A resource that this one needs and that is not live, or null.
    [[nodiscard]] static Resource* unmet_need(const Resource& resource);

    /// Starts a walk: until the next one, append() takes each resource once.
    void begin_walk() { ++walk_; }

    /// Appends `root` to `order`, after all that it reaches along `edges` through resources that
    /// `follow` accepts. It keeps its own stack, since a chain may be a million long.
    template <auto edges, class Follow>
    void append(Resource& root, std::vector<Resource*>& order, Follow follow) {
        if (!visit(root)) {
            return;
        }
        if (entry_of(root).edges == nullptr) {
            order.push_back(&root);
            return;
        }
        const auto start = [](Resource& from) {
            return std::pair(&from, (entry_of(from).edges->*edges).begin());
        };
        std::vector stack{start(root)};
        while (!stack.empty()) {
            auto& [resource, edge] = stack.back();
            if (edge == (entry_of(*resource).edges->*edges).end()) {
                order.push_back(resource);
                stack.pop_back();
            } else if (Resource& reached = **edge++; follow(reached) && visit(reached)) {
                stack.push_back(start(reached));
            }
        }
    }

private:
    bool visit(Resource& resource) const { return std::exchange(entry_of(resource).visit, walk_) != walk_; }

    std::uint32_t walk_ = 0;
};

} // namespace losable::core
