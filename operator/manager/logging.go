package manager

import (
	"fmt"
	"io"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	uberzap "go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
)

func newLogger(logs settings.Logs, stdout io.Writer) (logr.Logger, error) {
	logger := newZap(logs.Zap, logs.StdoutEncoder, stdout)
	if logs.File == "" {
		return zapr.NewLogger(logger), nil
	}
	file := &lumberjack.Logger{Filename: logs.File, MaxSize: 500, MaxBackups: 10, MaxAge: 30}
	// The file is opened by the first write, whose error the logger would swallow.
	if _, err := file.Write(nil); err != nil {
		return logr.Logger{}, fmt.Errorf("log file %s: %w", logs.File, err)
	}
	options := logs.Zap
	options.NewEncoder = nil
	copied := newZap(options, logs.FileEncoder, file).Core()
	return zapr.NewLogger(logger.WithOptions(uberzap.WrapCore(func(core zapcore.Core) zapcore.Core {
		return zapcore.NewTee(core, copied)
	}))), nil
}

// newZap lets the --zap-* flags win where they were given.
func newZap(options zap.Options, format settings.Encoder, to io.Writer) *uberzap.Logger {
	options.DestWriter = to
	if options.TimeEncoder == nil {
		options.TimeEncoder = zapcore.ISO8601TimeEncoder
	}
	if options.StacktraceLevel == nil {
		// An error here is about the cluster, not about the code that met it.
		options.StacktraceLevel = zapcore.PanicLevel
	}
	if options.NewEncoder == nil {
		encoder := zap.JSONEncoder
		if format == settings.Console {
			encoder = zap.ConsoleEncoder
		}
		encoder(func(config *zapcore.EncoderConfig) { config.EncodeTime = options.TimeEncoder })(&options)
	}
	return zap.NewRaw(zap.UseFlagOptions(&options))
}
