package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Linking simrun takes longer than finding most bugs. So all mutants share one binary: each function that a mutant
// changes begins with a branch to its changed body, and this variable lists the mutants whose branches are taken.
const chosenVariable = "RAYKEEPER_PLANTED_BUG"

// overlay holds the new content of files, by path.
type overlay map[string]string

// source is a parsed Go file.
type source struct {
	text      string
	pkg       string
	functions []*ast.FuncDecl
}

func parse(path, text string) (source, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	if err != nil {
		return source{}, err
	}
	parsed := source{text: text, pkg: file.Name.Name}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			parsed.functions = append(parsed.functions, function)
		}
	}
	return parsed, nil
}

// of relies on the file being the first of its file set, whose positions begin at 1.
func (s source) of(node ast.Node) string { return s.text[node.Pos()-1 : node.End()-1] }

func (s source) outsideBodies() string {
	text := s.text
	for _, function := range slices.Backward(s.functions) {
		text = text[:function.Body.Pos()-1] + text[function.Body.End()-1:]
	}
	return text
}

// branchTo returns a statement that runs a changed function in place of the one that it stands in. The changed body
// gets a function of its own, so that its variables have the scopes that they would have had.
func (s source) branchTo(function *ast.FuncDecl, mutant string) string {
	var parameters, arguments []string
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			// A parameter that hides the name of its own type cannot be declared again. The changed body sees the outer one.
			if name.Name == "_" || name.Name == strings.TrimPrefix(s.of(field.Type), "*") {
				continue
			}
			parameters, arguments = append(parameters, name.Name+" "+s.of(field.Type)), append(arguments, name.Name)
			if _, isVariadic := field.Type.(*ast.Ellipsis); isVariadic {
				arguments[len(arguments)-1] += "..."
			}
		}
	}
	results, format := "", "%s; return"
	if function.Type.Results != nil {
		results, format = s.of(function.Type.Results), "return %s"
	}
	call := fmt.Sprintf("func(%s) %s %s(%s)",
		strings.Join(parameters, ", "), results, s.of(function.Body), strings.Join(arguments, ", "))
	// The line directives make the compiler name the mutant that it cannot compile.
	return fmt.Sprintf("if plantedBugs[%q] { /*line %s:1*/ "+format+" /*line operator:1*/ };", mutant, mutant, call)
}

// function is one of the operator's, by its file and its position among that file's functions.
type function struct {
	path  string
	index int
}

// planting is the source of a binary that holds many mutants.
type planting struct {
	files overlay
	// changes holds the functions that each mutant changes, by its name.
	changes map[string][]function
	// apart names those that change something else than the bodies of functions, and so need a binary of their own.
	apart []string
}

// switches is the file that tells a package which mutants are chosen.
const switches = `package %s
import ("os"; "strings")
var plantedBugs = func() map[string]bool {
	chosen := map[string]bool{}
	for name := range strings.SplitSeq(os.Getenv(%q), ",") {
		chosen[name] = true
	}
	return chosen
}()
`

func plantTogether(root string, all []mutant) (*planting, error) {
	planted := &planting{files: overlay{}, changes: map[string][]function{}}
	// branches holds the statements to insert, by file and by the position of the function in it.
	branches := map[string]map[int]string{}
	originals := map[string]source{}
	for _, m := range all {
		changed, err := m.apply(root)
		if err != nil {
			return nil, err
		}
		for path, text := range changed {
			if branches[path] == nil {
				content, readErr := os.ReadFile(path)
				originals[path], err = parse(path, string(content))
				if err = errors.Join(readErr, err); err != nil {
					return nil, err
				}
				branches[path] = map[int]string{}
			}
			original := originals[path]
			mutated, err := parse(path, text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
			if mutated.outsideBodies() != original.outsideBodies() {
				planted.apart = append(planted.apart, m.Name)
				continue
			}
			for i, declared := range mutated.functions {
				if mutated.of(declared) != original.of(original.functions[i]) {
					branches[path][i] += mutated.branchTo(declared, m.Name)
					planted.changes[m.Name] = append(planted.changes[m.Name], function{path, i})
				}
			}
		}
	}
	files := planted.files
	for path, original := range originals {
		files[path] = original.text
		for i, function := range slices.Backward(original.functions) {
			files[path] = files[path][:function.Body.Lbrace] + branches[path][i] + files[path][function.Body.Lbrace:]
		}
		files[filepath.Join(filepath.Dir(path), "plantedbug.go")] = fmt.Sprintf(switches, original.pkg, chosenVariable)
	}
	return planted, nil
}

// build writes a simrun with the overlay's files to the path binary.
func (o overlay) build(ctx context.Context, binary string) error {
	folder, replace := filepath.Dir(binary), map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(o)) {
		replace[path] = filepath.Join(folder, strconv.Itoa(i)+".go")
		if err := os.WriteFile(replace[path], []byte(o[path]), 0o600); err != nil {
			return err
		}
	}
	description := filepath.Join(folder, "overlay.json")
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := errors.Join(err, os.WriteFile(description, text, 0o600)); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-overlay", description, "-o", binary,
		"./cmd/simrun")
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	return nil
}
