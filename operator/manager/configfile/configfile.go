// Package configfile lets other programs read the operator's configuration exactly as it does.
package configfile

import (
	"io"

	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
)

// Load takes the values of the operator's --config, --feature-gates and --batch-scheduler, any of which
// may be empty. It reads no environment variable.
func Load(file, gates, scheduler string) (config.Config, error) {
	args := []string{"--config=" + file, "--feature-gates=" + gates, "--batch-scheduler=" + scheduler}
	loaded, err := settings.Load(args, func(string) string { return "" }, io.Discard)
	if err != nil {
		return config.Config{}, err
	}
	return loaded.Operator, nil
}
