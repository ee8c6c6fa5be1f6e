// Package conditions reads and writes the conditions of a status, on the injected clock.
package conditions

import (
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// MessageLimit is the length in bytes to which a condition's or an event's message is cut.
const MessageLimit = 1024

// Writer edits one list of conditions.
type Writer struct {
	List       *[]metav1.Condition
	Generation int64
	Now        time.Time
}

// Set makes a condition True or False. Its transition time moves only when that changes.
func (w Writer) Set(kind rayv1.ConditionType, holds bool, reason rayv1.Reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	w.set(kind, status, reason, message)
}

// SetUnknown makes a condition Unknown.
func (w Writer) SetUnknown(kind rayv1.ConditionType, reason rayv1.Reason, message string) {
	w.set(kind, metav1.ConditionUnknown, reason, message)
}

func (w Writer) set(kind rayv1.ConditionType, status metav1.ConditionStatus, reason rayv1.Reason, message string) {
	condition := Find(*w.List, kind)
	if condition == nil {
		*w.List = append(*w.List, metav1.Condition{Type: string(kind)})
		condition = &(*w.List)[len(*w.List)-1]
	}
	if condition.Status != status {
		condition.Status, condition.LastTransitionTime = status, metav1.NewTime(w.Now.Truncate(time.Second))
	}
	condition.Reason, condition.Message, condition.ObservedGeneration = string(reason), Shorten(message,
		MessageLimit), w.Generation
}

// Reaffirm says that those of the conditions which are present hold for the current generation too. `kubectl wait`
// ignores a condition that describes an earlier one.
func (w Writer) Reaffirm(kinds ...rayv1.ConditionType) {
	for _, kind := range kinds {
		if condition := Find(*w.List, kind); condition != nil {
			condition.ObservedGeneration = w.Generation
		}
	}
}

// Remove drops a condition.
func (w Writer) Remove(kind rayv1.ConditionType) {
	*w.List = slices.DeleteFunc(*w.List, func(condition metav1.Condition) bool { return condition.Type == string(kind) })
}

// Find returns a condition, or nil.
func Find(list []metav1.Condition, kind rayv1.ConditionType) *metav1.Condition {
	for i := range list {
		if list[i].Type == string(kind) {
			return &list[i]
		}
	}
	return nil
}

// IsTrue reports whether a condition is present and True.
func IsTrue(list []metav1.Condition, kind rayv1.ConditionType) bool {
	condition := Find(list, kind)
	return condition != nil && condition.Status == metav1.ConditionTrue
}

// HasReason reports whether a condition is present with the given reason.
func HasReason(list []metav1.Condition, kind rayv1.ConditionType, reason rayv1.Reason) bool {
	condition := Find(list, kind)
	return condition != nil && condition.Reason == string(reason)
}

// reasonPattern is what the API server accepts as a condition's reason.
var reasonPattern = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)

// IsReason reports whether somebody else's word can be a reason. One that cannot would fail the whole status write.
func IsReason(text string) bool {
	return reasonPattern.MatchString(text)
}

// Shorten cuts the middle out of a text longer than limit bytes. A failure's summary comes first
// and a traceback's cause last, so both ends are kept, and more of the end.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const gap = " [...] "
	start := (limit - len(gap)) / 4
	end := limit - len(gap) - start
	return strings.ToValidUTF8(text[:start], "") + gap + strings.ToValidUTF8(text[len(text)-end:], "")
}
