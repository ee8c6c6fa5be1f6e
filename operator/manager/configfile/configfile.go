// Package configfile lets other programs read the operator's configuration exactly as it does.
package configfile

import (
	"io"
	"slices"
	"strings"

	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
)

// Load takes the values of the operator's --config, --feature-gates and --batch-scheduler, any of which
// may be empty. It reads no environment variable. It also describes the input that the operator would ignore.
func Load(file, gates, scheduler string) (cfg config.Config, ignored []string, err error) {
	args := slices.DeleteFunc([]string{"--config=" + file, "--feature-gates=" + gates, "--batch-scheduler=" + scheduler},
		func(arg string) bool { return strings.HasSuffix(arg, "=") })
	loaded, err := settings.Load(args, func(string) string { return "" }, io.Discard)
	if err != nil {
		return config.Config{}, nil, err
	}
	// Only a variable switches the webhooks on. Whoever allows node labels has done so, since nothing else delivers them.
	loaded.Operator.Webhooks = len(loaded.Operator.AllowedNodeLabels) > 0
	return loaded.Operator, loaded.Ignored, nil
}

// Install is how a running operator is set up.
type Install struct {
	Config config.Config
	// Namespaces is empty if it watches all.
	Namespaces []string
	UsesProxy  bool
	// IngressOnOpenShift keeps Config.Routes off where the cluster has Routes.
	IngressOnOpenShift bool
	// Elects says whether it takes a Lease, and LeaseNamespace is empty if that is in its own namespace.
	Elects         bool
	LeaseNamespace string
	// ShardLease is the Lease that a shard takes as well, or empty for an operator without shards.
	ShardLease string
	// Ignored describes the input that has no effect.
	Ignored []string
}

// LoadCommand takes the arguments and the variables of an operator's container.
func LoadCommand(args []string, getenv func(string) string) (Install, error) {
	loaded, err := settings.Load(args, getenv, io.Discard)
	if err != nil {
		return Install{}, err
	}
	var shardLease string
	if loaded.Shard.Name != "" {
		shardLease = loaded.Shard.Lease()
	}
	return Install{
		Config: loaded.Operator, Namespaces: loaded.Namespaces, UsesProxy: loaded.UseProxy,
		Elects: loaded.Election.Enabled, LeaseNamespace: loaded.Election.Namespace, Ignored: loaded.Ignored,
		IngressOnOpenShift: loaded.IngressOnOpenShift, ShardLease: shardLease,
	}, nil
}
