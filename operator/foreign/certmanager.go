package foreign

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Issuer is an Issuer of cert-manager.io. It is never updated.
//
// +kubebuilder:object:root=true
type Issuer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec IssuerSpec `json:"spec"`
}

// IssuerSpec has exactly one field set.
type IssuerSpec struct {
	SelfSigned *SelfSignedIssuer `json:"selfSigned,omitempty"`
	CA         *CAIssuer         `json:"ca,omitempty"`
}

// SelfSignedIssuer signs each certificate with that certificate's own key.
type SelfSignedIssuer struct{}

// CAIssuer signs with the key in a Secret.
type CAIssuer struct {
	SecretName string `json:"secretName"`
}

// Certificate is a Certificate of cert-manager.io.
//
// +kubebuilder:object:root=true
type Certificate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CertificateSpec   `json:"spec"`
	Status CertificateStatus `json:"status,omitzero"`
}

// CertificateSpec is the certificate to keep in a Secret.
type CertificateSpec struct {
	SecretName     string               `json:"secretName"`
	IssuerRef      IssuerReference      `json:"issuerRef"`
	IsCA           bool                 `json:"isCA,omitempty"`
	CommonName     string               `json:"commonName,omitempty"`
	DNSNames       []string             `json:"dnsNames,omitempty"`
	IPAddresses    []string             `json:"ipAddresses,omitempty"`
	Duration       *metav1.Duration     `json:"duration,omitempty"`
	RenewBefore    *metav1.Duration     `json:"renewBefore,omitempty"`
	Usages         []string             `json:"usages,omitempty"`
	PrivateKey     *PrivateKey          `json:"privateKey,omitempty"`
	Subject        runtime.RawExtension `json:"subject,omitzero"`
	SecretTemplate runtime.RawExtension `json:"secretTemplate,omitzero"`
}

// IssuerReference names an issuer.
type IssuerReference struct {
	Name  string `json:"name"`
	Kind  string `json:"kind,omitempty"`
	Group string `json:"group,omitempty"`
}

// PrivateKey describes a certificate's key.
type PrivateKey struct {
	Algorithm      string `json:"algorithm,omitempty"`
	Size           int32  `json:"size,omitempty"`
	Encoding       string `json:"encoding,omitempty"`
	RotationPolicy string `json:"rotationPolicy,omitempty"`
}

// CertificateStatus is the part of a certificate's status that the operator reads.
type CertificateStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	NotAfter   *metav1.Time       `json:"notAfter,omitempty"`
}
