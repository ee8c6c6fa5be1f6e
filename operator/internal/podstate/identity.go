package podstate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A head keeps the credentials that it was made with, whatever its cluster's spec has said since.

// TokenEnv is the variable in which Ray finds the token that it demands and sends.
const TokenEnv = "RAY_AUTH_TOKEN" //nolint:gosec // This is the name of a variable.

// TokenSource is the place of a token. The zero value names none.
type TokenSource struct{ Secret, Key string }

// TokenSourceOf returns the Secret from which a head's Ray container takes its token.
func TokenSourceOf(head *corev1.Pod) TokenSource {
	if at := slices.IndexFunc(head.Spec.Containers, runsRay); at >= 0 {
		return tokenSourceIn(&head.Spec.Containers[at])
	}
	return TokenSource{}
}

func runsRay(container corev1.Container) bool { return HasVariable(&container, StartCommandEnv) }

func tokenSourceIn(container *corev1.Container) (source TokenSource) {
	for _, variable := range container.Env {
		if from := variable.ValueFrom; variable.Name == TokenEnv && from != nil && from.SecretKeyRef != nil {
			source = TokenSource{Secret: from.SecretKeyRef.Name, Key: from.SecretKeyRef.Key}
		}
	}
	return source
}

// identity is what a trimmed head keeps of its credentials. A worker keeps none of it.
type identity struct {
	account string
	token   TokenSource
}

func identityOf(pod *corev1.Pod) identity {
	if !IsHead(pod) {
		return identity{}
	}
	return identity{account: pod.Spec.ServiceAccountName, token: TokenSourceOf(pod)}
}

func (i identity) putBack(trimmed *corev1.Pod) {
	trimmed.Spec.ServiceAccountName = i.account
	if i.token == (TokenSource{}) {
		return
	}
	secret := &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: i.token.Secret}, Key: i.token.Key,
	}
	token := corev1.EnvVar{Name: TokenEnv, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: secret}}
	ray := &trimmed.Spec.Containers[slices.IndexFunc(trimmed.Spec.Containers, runsRay)]
	ray.Env = slices.Concat(ray.Env, []corev1.EnvVar{token})
}
