#include "core/dependencies.hpp"

#include <algorithm>

namespace losable::core {
namespace {

Edges& edges_of(Resource& resource) {
    Edges*& edges = entry_of(resource).edges;
    if (edges == nullptr) {
        edges = new Edges;
    }
    return *edges;
}

} // namespace

bool DependencyGraph::connect(Resource& dependant, Resource& needed) {
    if (&dependant == &needed) {
        return false;
    }
    if (!edges_of(dependant).needed_by.empty()) {
        std::vector<Resource*> reached;
        begin_walk();
        append<&Edges::needs>(needed, reached, [](const Resource&) { return true; });
        if (std::ranges::find(reached, &dependant) != reached.end()) {
            return false;
        }
    }
    edges_of(dependant).needs.insert(&needed);
    edges_of(needed).needed_by.insert(&dependant);
    return true;
}

void DependencyGraph::disconnect(Resource& resource) {
    const std::unique_ptr<Edges> edges(std::exchange(entry_of(resource).edges, nullptr));
    if (!edges) {
        return;
    }
    for (Resource* needed : edges->needs) {
        edges_of(*needed).needed_by.erase(&resource);
    }
    for (Resource* dependant : edges->needed_by) {
        edges_of(*dependant).needs.erase(&resource);
    }
}

Resource* DependencyGraph::unmet_need(const Resource& resource) {
    const Edges* edges = entry_of(resource).edges;
    if (edges == nullptr) {
        return nullptr;
    }
    const auto unmet = std::ranges::find_if(
        edges->needs, [](const Resource* needed) { return entry_of(*needed).state != ResourceState::live; });
    return unmet == edges->needs.end() ? nullptr : *unmet;
}

} // namespace losable::core
