package server

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/team/access"
)

// admit refuses what no route should see: a request that a web page
// elsewhere had a browser send, and one that announces too large a body.
func (s *Server) admit(r *http.Request) error {
	// Rebinding needs a name that somebody else controls, so an IP address is always safe, as is a health check with no Host.
	host := hostname(r.Host)
	if _, err := netip.ParseAddr(host); err != nil && host != "localhost" && host != "" && !s.listed(host) {
		return refusal{http.StatusForbidden, "the server does not answer to this Host; start it with --allow-host for that name"}
	}
	if origin := r.Header.Get("Origin"); origin != "" && !s.ownOrigin(r, origin) {
		return refusal{http.StatusForbidden, "requests from another Origin are refused"}
	}
	if r.ContentLength > MaxBodyBytes {
		return &http.MaxBytesError{Limit: MaxBodyBytes}
	}
	return nil
}

func hostname(hostPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
}

func (s *Server) listed(host string) bool {
	return slices.ContainsFunc(s.options.Hosts, func(allowed string) bool { return hostname(allowed) == host })
}

// ownOrigin trusts Sec-Fetch-Site, which no page can set, because a browser
// sends the origin "null" for a page's own forms when referrers are off.
func (s *Server) ownOrigin(r *http.Request, origin string) bool {
	from, err := url.Parse(origin)
	return r.Header.Get("Sec-Fetch-Site") == "same-origin" || err == nil && from.Host != "" && strings.EqualFold(from.Host, r.Host)
}

// authenticate takes a token from wherever any of the protocols puts it.
func (s *Server) authenticate(ctx context.Context, r *http.Request) (access.Principal, error) {
	token := cmp.Or(r.Header.Get("X-Zekra-Token"), r.Header.Get("X-Cabrain-Token"), r.Header.Get("X-API-Key"))
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		token = cmp.Or(token, strings.TrimSpace(bearer))
	}
	if token == "" && isMemoryService(r) {
		token = r.URL.Query().Get("api_key")
	}
	switch {
	case token != "":
		return s.access.Authenticate(ctx, token)
	case s.options.Anonymous && fromThisMachine(r):
		return access.Anonymous(), nil
	}
	return access.Principal{}, refusal{http.StatusUnauthorized, "this route needs a token; send it as `Authorization: Bearer TOKEN`"}
}

// fromThisMachine is false for a request that a proxy on this machine passed on.
func fromThisMachine(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	host := hostname(r.Host)
	addressed, _ := netip.ParseAddr(host)
	return err == nil && peer.Addr().IsLoopback() && (host == "localhost" || addressed.IsLoopback()) &&
		cmp.Or(r.Header.Get("Forwarded"), r.Header.Get("X-Forwarded-For"), r.Header.Get("X-Real-IP")) == ""
}
