package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// longestScript bounds the parser's time and depth. A longer text is not checked.
const longestScript = 16 << 10

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// plainCall returns the command of a statement that has no pipe, list, redirection or &, and otherwise nil.
func plainCall(statement *syntax.Stmt) *syntax.CallExpr {
	call, _ := statement.Cmd.(*syntax.CallExpr)
	if len(statement.Redirs) > 0 || statement.Background {
		return nil
	}
	return call
}

// dependsOnThePod reports whether the kubelet or the shell may put something into a text.
func dependsOnThePod(text string) bool { return strings.ContainsAny(text, "$`") }

// isPlainWord reports whether a text has only characters that mean nothing to a shell. Nearly every value is such a
// word, and a parser costs kilobytes to make.
func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool {
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		return !isAlphanumeric && !strings.ContainsRune("_-.,:/", c)
	})
}

// shellValue returns what `ray start` gets for an option whose value does not depend on the pod. It is not whole if the
// shell takes a part of the value for something else. Further options may follow the value.
func shellValue(written string) (value string, isWhole bool) {
	if isPlainWord(written) {
		return written, true
	}
	const option = "--option="
	const last = "--last"
	file, err := parseShell(option + written + " " + last)
	if err != nil || len(file.Stmts) != 1 || plainCall(file.Stmts[0]) == nil {
		return "", false
	}
	fields, isKnown := staticFields(plainCall(file.Stmts[0]).Args...)
	if !isKnown || len(fields) < 2 || fields[len(fields)-1] != last {
		return "", false
	}
	return strings.TrimPrefix(fields[0], option), strings.HasPrefix(fields[1], "--")
}

// staticFields removes the quotes of words, unless the shell would do more to them than that.
func staticFields(words ...*syntax.Word) (fields []string, isKnown bool) {
	// Expansions are found without carrying them out, since {1..999999999} would take all memory.
	if slices.ContainsFunc(words, hasBraceExpansion) || slices.ContainsFunc(words, hasSubstitution) {
		return nil, false
	}
	fields, err := expand.Fields(&expand.Config{Env: expand.ListEnviron()}, words...)
	return fields, err == nil
}

func hasSubstitution(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return true
		}
	}
	return false
}

func hasBraceExpansion(word *syntax.Word) bool {
	split := *word
	syntax.SplitBraces(&split)
	return slices.ContainsFunc(split.Parts, func(part syntax.WordPart) bool {
		_, isBraces := part.(*syntax.BraceExp)
		return isBraces
	})
}
