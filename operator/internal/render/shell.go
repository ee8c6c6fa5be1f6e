package render

import (
	"regexp"
	"strings"
)

// shellQuote returns text as one word that the shell does not expand.
func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// plainVariable matches $VAR and ${VAR}. It also matches $$, so that $$VAR is not taken for one.
var plainVariable = regexp.MustCompile(`\$\$|\$[A-Za-z_][A-Za-z0-9_]*|\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// shellQuoteExceptVariables returns text as one word in which only $VAR and ${VAR} expand.
func shellQuoteExceptVariables(text string) string {
	return plainVariable.ReplaceAllStringFunc(shellQuote(text), func(match string) string {
		if match == "$$" {
			return match
		}
		return `'"` + match + `"'`
	})
}

// kubeletQuote protects an argument or a variable's value from the kubelet, which expands $(VAR)
// and turns $$ into $. Other dollars are left readable.
func kubeletQuote(text string) string {
	var quoted strings.Builder
	for i := range len(text) {
		if strings.HasPrefix(text[i:], "$$") || strings.HasPrefix(text[i:], "$(") {
			quoted.WriteByte('$')
		}
		quoted.WriteByte(text[i])
	}
	return quoted.String()
}
