// Package outbox decides what goes to which remote. It uses no network, so hooks can call it.
//
// [Destinations] reads the settings, [Adopt] notes in the store what they choose, and [Statuses] says how each stands.
//
// # No queue
//
// The store numbers each project's changes, and keeps for each memory the number that
// a remote has. What is unsent is the difference, so a sync may be killed at any point.
//
// # What leaves
//
// A memory of a chosen project leaves once its turn has closed, if it was captured or
// written here after the choice, or was asked for with [Request]. From then on all its changes follow.
// What is made of a turn later goes by the time of the turn.
package outbox

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Destination is a remote as it is in force, with its key looked up.
type Destination struct {
	config.Remote
	Name   string
	Origin string // where it is set
	// CarriedOver is set if it comes from the set-up of an upstream system.
	CarriedOver bool
	// Fault says why nothing can be sent to it, or is empty.
	Fault string

	// Routed is set for the one in the environment, which gets just the turns captured under it.
	Routed             bool
	Namespace, AgentID string
}

// MemoryServiceName is the name of the remote that is carried over from
// the MCP Memory Service hooks. A remote of this name in the settings takes its place.
const MemoryServiceName = "memory-service"

const (
	defaultZekraURL = "https://app.zekra.dev"
	// routedPrefix and the address name a Zekra of the environment, so that no backlog goes to another.
	routedPrefix = "zekra@"
)

// Destinations returns the remotes of the settings by name, then those that are carried over.
func Destinations(settings config.Config, getenv func(string) string) []Destination {
	var all []Destination
	for _, name := range slices.Sorted(maps.Keys(settings.Remotes)) {
		d := Destination{Remote: settings.Remotes[name], Name: name, Origin: settings.Origin("remotes." + name)}
		if d.KeyEnv != "" {
			if d.Key = getenv(d.KeyEnv); strings.TrimSpace(d.Key) == "" {
				d.Fault = "$" + d.KeyEnv + ", which is to hold its key, is not set"
			}
		}
		all = append(all, d)
	}
	if _, replaced := settings.Remotes[MemoryServiceName]; !replaced && settings.MemoryService.Endpoint != "" {
		all = append(all, memoryService(settings))
	}
	zekra := func(name string) string { return cmp.Or(getenv("ZEKRA_"+name), getenv("CABRAIN_"+name)) }
	if zekra("CAPTURE") == "1" {
		d := carriedOver(config.Remote{Kind: config.RemoteZekra, URL: cmp.Or(zekra("API_URL"), defaultZekraURL), Key: zekra("TOKEN")})
		d.Name, d.Origin = routedPrefix+strings.TrimPrefix(d.URL, "https://"), "ZEKRA_CAPTURE=1"
		d.Routed, d.Namespace, d.AgentID = true, strings.TrimSpace(zekra("NAMESPACE")), strings.TrimSpace(zekra("AGENT_ID"))
		all = append(all, d)
	}
	return all
}

func memoryService(settings config.Config) Destination {
	endpoint := strings.TrimSpace(settings.MemoryService.Endpoint)
	// Its hook has ports of its own for an address that names none.
	if address, err := url.Parse(endpoint); err == nil && address.Host != "" && address.Port() == "" {
		port := "8000"
		if address.Scheme == "https" {
			port = "8443"
		}
		address.Host = net.JoinHostPort(address.Hostname(), port)
		endpoint = address.String()
	}
	d := carriedOver(config.Remote{
		Kind: config.RemoteMCPMemory, URL: endpoint, Key: settings.MemoryService.APIKey, Projects: []string{config.AllProjects},
	})
	d.Name, d.Origin = MemoryServiceName, settings.Origin("memoryService.http.endpoint")
	return d
}

func carriedOver(r config.Remote) Destination {
	r.URL = strings.TrimRight(strings.TrimSpace(r.URL), "/")
	d := Destination{Remote: r, CarriedOver: true}
	if err := r.Check(); err != nil {
		d.URL, d.Fault = "", err.Error() // it may hold a password
	}
	return d
}

// TakesAll reports whether every project is chosen, also those yet to come. Personal memories are not: they go only by name.
func (d Destination) TakesAll() bool { return slices.Contains(d.Projects, config.AllProjects) }

// chosenAs returns the entry of the settings that is this name, in whatever letter case, or "".
func (d Destination) chosenAs(name string) string {
	if i := slices.IndexFunc(d.Projects, func(entry string) bool { return strings.EqualFold(entry, name) }); i >= 0 {
		return d.Projects[i]
	}
	return ""
}

// NameThere returns the name that was given to a project on the server, or "".
func (d Destination) NameThere(link store.Link, p memory.Project) string {
	return d.Names[cmp.Or(link.ChosenAs, p.Name)]
}

// NewKeyAdvice tells a member whose token a Tacit server refuses what to do.
func (d Destination) NewKeyAdvice() string {
	if d.KeyEnv != "" {
		return "Ask the server's admin for a new one, and put it in $" + d.KeyEnv
	}
	return "Ask the server's admin for a new one, and run `tacit remote add " + d.Name + " " + d.URL + " --key -` in a shared project"
}

// KeyDigest stands for the key in the store.
func (d Destination) KeyDigest() string { return memory.ShortID(memory.DeriveID("key", d.Key)) }

// Offer says which of a link's memories go out to the destination for the first time.
func (d Destination) Offer() store.Offer {
	return store.Offer{OneWay: d.Kind != config.RemoteTacit, RoutedOnly: strings.HasPrefix(d.Name, routedPrefix)}
}
