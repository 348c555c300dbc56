package admin

import "strings"

// Routes returns each call's method and path as OpenAPI writes them, and whether it may be polled.
func Routes() map[string]bool {
	all := map[string]bool{}
	for _, r := range routes {
		all[strings.Replace(r.pattern, "...", "", 1)] = r.polled
	}
	return all
}

// Queries returns each call's query parameters.
func Queries() map[string]string {
	all := map[string]string{}
	for _, r := range routes {
		all[strings.Replace(r.pattern, "...", "", 1)] = r.query
	}
	return all
}
