package operator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// The simulator decides the order of everything that reconcilers do, which it cannot for a goroutine.
func TestOnlyTheProductionHostStartsGoroutines(t *testing.T) {
	files, parsed := token.NewFileSet(), 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == "manager":
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		parsed++
		for node := range ast.Preorder(file) {
			if _, starts := node.(*ast.GoStmt); starts {
				t.Errorf("%s starts a goroutine", files.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil || parsed == 0 {
		t.Fatalf("parsed %d files: %v", parsed, err)
	}
}
