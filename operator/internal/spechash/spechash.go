// Package spechash fingerprints specs.
//
// A stored hash that a later release computes differently would replace running pods. So a hash is
// taken over a canonical form: JSON with sorted keys, and without whatever a newer library or CRD may
// spell out although the user never wrote it. TestHashesAreStable pins the result.
package spechash

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// Hash is a fingerprint, with the version of its format in front.
type Hash string

const prefix = "rk1-"

// Own reports whether this release can compare a stored hash. KubeRay's cannot be.
func (h Hash) Own() bool {
	return strings.HasPrefix(string(h), prefix)
}

// Of hashes any value of the API.
func Of[T any](value T) Hash {
	encoded, err := json.Marshal(value)
	utilruntime.Must(err)
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var tree any
	utilruntime.Must(decoder.Decode(&tree))
	encoded, err = json.Marshal(prune(tree))
	utilruntime.Must(err)
	sum := sha256.Sum256(encoded)
	return Hash(prefix + hex.EncodeToString(sum[:8]))
}

// Transient hashes a value as it is spelled, at a third of the cost. It is only for a hash that is never stored.
func Transient[T any](value T) Hash {
	encoded, err := json.Marshal(value)
	utilruntime.Must(err)
	sum := sha256.Sum256(encoded)
	return Hash(hex.EncodeToString(sum[:8]))
}

// prune returns a JSON tree without its empty parts and schema defaults, or nil if nothing is left.
func prune(tree any) any {
	switch node := tree.(type) {
	case map[string]any:
		for key, value := range node {
			if node[key] = prune(value); node[key] == nil || isSchemaDefault(key, value) {
				delete(node, key)
			}
		}
		if len(node) == 0 {
			return nil
		}
	case []any:
		for i := range node {
			node[i] = prune(node[i])
		}
		if len(node) == 0 {
			return nil
		}
	}
	return tree
}

// isSchemaDefault knows the defaults that CRDs inherit from Kubernetes' own types, and apply on every read.
func isSchemaDefault(key string, value any) bool {
	switch key {
	case "protocol":
		return value == "TCP"
	case "name", "service":
		return value == ""
	case "optional":
		return value == false
	default:
		return false
	}
}
