package rayservice

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// serveConfig is a Serve config as the user wrote it. It may hold credentials, so its text is never reported.
type serveConfig struct {
	text         string
	applications []string
	fault        error
}

func parseServeConfig(text string) serveConfig {
	if strings.TrimSpace(text) == "" {
		return serveConfig{text: text, fault: errors.New("serveConfigV2 is empty")}
	}
	applications, err := render.ServeApplicationNames(text)
	return serveConfig{text: text, applications: applications, fault: err}
}

// echoedBy reports whether Ray's echo shows this config. Ray drops unknown keys and coerces values, so
// a config that it has may still not match. That only costs sending it again.
func (c serveConfig) echoedBy(serve dashboard.Serve) bool {
	var declared struct {
		Applications []map[string]json.RawMessage `json:"applications"`
	}
	body, err := render.ServeConfig(c.text, nil)
	if err != nil || json.Unmarshal(body, &declared) != nil || len(declared.Applications) != len(deployed(serve)) {
		return false
	}
	for i, wanted := range declared.Applications {
		var echo map[string]json.RawMessage
		if json.Unmarshal(serve.Applications[c.applications[i]].Config, &echo) != nil {
			return false
		}
		// Ray copies the top-level one into each application that has none.
		if _, own := wanted["logging_config"]; !own {
			delete(echo, "logging_config")
		}
		if !maps.EqualFunc(wanted, echo, sameJSON) {
			return false
		}
	}
	return true
}

func sameJSON(a, b json.RawMessage) bool {
	// Encoding a tree again sorts its keys and spells each number one way.
	canonical := func(raw json.RawMessage) string {
		var tree any
		if json.Unmarshal(raw, &tree) != nil {
			return string(raw)
		}
		text, _ := json.Marshal(tree)
		return string(text)
	}
	return canonical(a) == canonical(b)
}

// deployed returns the names of the applications that Ray has and is not removing, in order.
func deployed(serve dashboard.Serve) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(serve.Applications)), func(name string) bool {
		return serve.Applications[name].Status == rayv1.ApplicationDeleting
	})
}

// configFromEcho recovers the config of a cluster that KubeRay was upgrading from, which nothing else records.
func configFromEcho(serve dashboard.Serve) (string, error) {
	applications := []json.RawMessage{}
	for _, name := range deployed(serve) {
		if config := serve.Applications[name].Config; len(config) > 0 {
			applications = append(applications, config)
		}
	}
	text, err := json.Marshal(map[string][]json.RawMessage{"applications": applications})
	if err != nil {
		return "", fmt.Errorf("reading Ray's echo of its config: %w", err)
	}
	return string(text), nil
}
