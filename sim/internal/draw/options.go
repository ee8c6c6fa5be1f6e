package draw

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/validity"
)

// option lists the ways of setting one thing. Their paths start with the placeholders that options.yaml explains.
type option []scenario.Changes

var (
	//go:embed options.yaml
	optionsText []byte
	//go:embed mistakes.yaml
	mistakesText []byte
)

// table holds options by name.
type table map[string]option

func readTable(text []byte) (all table) {
	utilruntime.Must(yaml.UnmarshalStrict(text, &all))
	return all
}

func (t table) without(names ...string) (options []option) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if !slices.Contains(names, name) {
			options = append(options, t[name])
		}
	}
	return options
}

// optionTables are read only by a process that draws stories.
type optionTables struct {
	byName            table
	options, mistakes []option
	// editMistakes leaves out those that would change how a running job is submitted, or that only a new object is
	// refused for.
	editMistakes []option
}

var tables = sync.OnceValue(func() optionTables {
	options, mistakes := readTable(optionsText), readTable(mistakesText)
	return optionTables{options, options.without(), mistakes.without(), mistakes.without("newJobs")}
})

// chooseOptions limits a story to some of the options that apply to its subjects, so that an object which has one
// from the start often has it edited too.
func (d drawing) chooseOptions(subjects []subject, count int) {
	for try := 0; try < 4*count && len(d.story.options) < count; try++ {
		if chosen := pick(d, tables().options...); d.choose(pick(d, subjects...), []option{chosen}) != nil {
			d.story.options = append(d.story.options, chosen)
		}
	}
}

// anchors maps the placeholders that apply to a subject to its own paths.
func (d drawing) anchors(s subject) map[string]string {
	anchors := map[string]string{}
	switch {
	case s.is(kinds.RayCluster):
		anchors["ALONE"] = "spec"
	case s.is(kinds.RayJob):
		anchors["JOB"] = "spec"
	case s.is(kinds.RayService):
		anchors["SERVICE"] = "spec"
	default:
		anchors["CRON"], anchors["JOB"] = "spec", "spec.jobTemplate"
	}
	if s.cluster == nil {
		return anchors
	}
	head := string(s.inCluster("headGroupSpec"))
	anchors["META"], anchors["CLUSTER"], anchors["HEAD"], anchors["NODE"] = "metadata", string(s.clusterPath), head, head
	if len(s.cluster.WorkerGroupSpecs) > 0 {
		anchors["GROUP"] = string(s.inCluster("workerGroupSpecs[%s]", s.anyGroup(d)))
		anchors["NODE"] = pick(d, head, anchors["GROUP"])
	}
	anchors["RAY"] = anchors["NODE"] + ".template.spec.containers[0]"
	return anchors
}

// resolve is nil for changes that do not apply to an object with these anchors.
func resolve(changes scenario.Changes, anchors map[string]string) scenario.Changes {
	resolved := scenario.Changes{}
	for path, value := range changes {
		placeholder, rest, _ := strings.Cut(string(path), ".")
		if anchors[placeholder] == "" {
			return nil
		}
		resolved[fieldpath.Path(anchors[placeholder]+"."+rest)] = value
	}
	return resolved
}

// choose draws one way of setting one of the options, if a few tries find one that applies to the subject.
func (d drawing) choose(s subject, from []option) scenario.Changes {
	anchors := d.anchors(s)
	for range min(4*len(from), 20) {
		changes := resolve(pick(d, pick(d, from...)...), anchors)
		// The options' lists of ports have Serve's default, which would contradict a Serve config that names another.
		_, listsPorts := changes[fieldpath.Path(anchors["HEAD"]+".template.spec.containers[0].ports")]
		movesServePort := listsPorts && rayapi.ServePort(s.cluster) != 8000
		if changes != nil && !movesServePort {
			return changes
		}
	}
	return nil
}

// keepsValid reports whether the object could be given some changes, and would be valid with them.
func keepsValid(cfg *config.Config, obj client.Object, changes scenario.Changes) bool {
	changed := kinds.DeepCopy(obj)
	return changes != nil && changes.Apply(changed) == nil && validity.Fault(cfg, changed) == "" &&
		!switchesOffItsToken(changed) && !meetsItsOwnRecord(changed)
}

// ownObjects are those of the user's that options may name.
func ownObjects() scenario.Manifests {
	mine := metav1.ObjectMeta{Name: "mine"}
	// A value that was made from a file ends with a newline, which a log need not have after it.
	data := map[string][]byte{"password": []byte(password + "\n"), "auth_token": []byte("a-token-of-my-own")}
	return scenario.Manifests{
		&corev1.Secret{ObjectMeta: mine, Data: data}, &corev1.ServiceAccount{ObjectMeta: mine},
		&corev1.PersistentVolumeClaim{ObjectMeta: mine},
	}
}

const password = "correct-horse-battery"

// addOptions gives each subject some of the story's options from the start.
func (d drawing) addOptions(subjects []subject) {
	for _, s := range subjects {
		for range pick(d, 0, 1, 3, 6, 10) {
			if changes := d.choose(s, d.story.options); keepsValid(&d.story.config, s.object, changes) {
				utilruntime.Must(changes.Apply(s.object))
			}
		}
	}
}

// undoOf returns the changes that put back what the manifest has.
func undoOf(s subject, changes scenario.Changes) scenario.Changes {
	undo := scenario.Changes{}
	for path := range changes {
		undo[path] = path.JSON(s.object)
	}
	return undo
}

// changeOption sets an option on a live object, and then often takes it back or sets it otherwise.
func changeOption(d drawing, s subject) []scenario.Step {
	if len(d.story.options) == 0 {
		return nil
	}
	only := []option{pick(d, d.story.options...)}
	first, second := d.choose(s, only), d.choose(s, only)
	if !keepsValid(&d.story.config, s.object, first) {
		return nil
	}
	if !keepsValid(&d.story.config, s.object, second) || d.oneIn(2) {
		second = undoOf(s, first)
	}
	if d.oneIn(3) {
		return edit(s, first)
	}
	return slices.Concat(edit(s, first), []scenario.Step{d.longPause()}, edit(s, second))
}

// removeOption takes an option out that the object has had from the start.
func removeOption(d drawing, s subject) []scenario.Step {
	for range 8 {
		removal := removalOf(s, d.choose(s, d.story.options))
		if len(removal) > 0 && keepsValid(&d.story.config, s.object, removal) {
			return edit(s, removal)
		}
	}
	return nil
}

// removalOf returns the changes that take out of a subject whatever it has at the paths of others.
func removalOf(s subject, changes scenario.Changes) scenario.Changes {
	removal := scenario.Changes{}
	for path := range changes {
		if _, isSet := path.Get(s.object); isSet && !strings.HasSuffix(string(path), ".image") {
			removal[path] = scenario.JSON[*struct{}](nil)
		}
	}
	return removal
}

// invalidate makes a live object invalid, in a way that the CRD accepts.
func invalidate(d drawing, s subject) []scenario.Step {
	mistake := d.choose(s, tables().editMistakes)
	if mistake == nil {
		return nil
	}
	return d.thenUndo(edit(s, mistake), edit(s, undoOf(s, mistake)))
}

// addIdleObjects sometimes adds objects that the operator must not act on, because each has one mistake or is another
// controller's. They cost little, since nothing is made for them.
func (d drawing) addIdleObjects(s *scenario.Scenario) {
	if !d.oneIn(4) || s.World.CRDs != "" {
		return
	}
	longest := map[*kinds.Kind]int{kinds.RayCluster: 53, kinds.RayJob: 47, kinds.RayService: 47, kinds.RayCronJob: 36}
	for _, name := range []string{"wrong", "faulty"} {
		other := pick(d, drawing.rayCluster, drawing.rayService, drawing.rayCronJob, ownJob, ownJob)(d)
		obj := other.object
		obj.SetName(name)
		var isIdle bool
		switch d.below(16) {
		case 0:
			obj.SetName(name + strings.Repeat("x", longest[kinds.Of(obj)]+1-len(name)))
			isIdle = true
		case 1:
			isIdle = scenario.Set("spec.managedBy", "kueue.x-k8s.io/multikueue").Apply(obj) == nil
		default:
			isIdle = d.choose(other, tables().mistakes).Apply(obj) == nil && validity.Fault(&d.story.config, obj) != ""
		}
		if isIdle {
			s.Manifests = append(s.Manifests, obj)
		}
	}
}
