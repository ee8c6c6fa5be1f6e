# Bugs to plant in the operator, one at a time. Files are relative to operator/, and each `replace` must occur once.
# `scenario` is a built-in one that has to fail with the bug. With `incident: true`, its message is printed.

- name: second-sidecar-head
  incident: true
  scenario: sidecar-head-deleted
  edits:
    - {file: internal/raycluster/plan.go, replace: "case s.headIsIrreplaceable():\n\tcase head == nil:", with: "case head == nil:"}
    - {file: internal/raycluster/situation.go, replace: "recorded && s.runsEntrypoint() {", with: "recorded && false {"}
    - {file: internal/raycluster/create.go, replace: "if s.runsEntrypoint() {", with: "if _, recorded := s.cluster.Annotations[\"raykeeper.io/only-head\"]; s.runsEntrypoint() && !recorded {"}
- name: serve-config-from-memory
  incident: true
  scenario: serve-head-crash
  edits:
    - {file: internal/rayservice/serveconfig/delivery.go, replace: "return len(d.Wanted.Applications) > 0 && len(d.Ray.deployed()) == 0", with: "return false"}
- name: slow-start-begins-upgrade
  incident: true
  scenario: slow-image-pull
  edits:
    - file: internal/rayservice/observe.go
      replace: "\tr.describeHistory(&seen, objects)\n"
      with: "\tr.describeHistory(&seen, objects)\n\tif objects.head != nil && objects.head.Status.Phase == \"Running\" && status.Applications == nil && r.Now().Sub(stored.CreationTimestamp.Time).Seconds() > 300 {\n\t\tseen.Match.Fits = false\n\t}\n"
- name: image-change-ignored
  incident: true
  scenario: cluster-image-change
  edits:
    - {file: internal/raycluster/upgrade.go, replace: "return s.takeover.PodRevision(pod).Cluster != s.intent.revision.Cluster", with: "return false"}

- name: creates-in-flight-uncounted
  scenario: stale-cache-makes-no-surplus
  edits:
    - {file: pods/expectations.go, replace: "e.recent.Put(pod.UID, &trimmed, now)", with: ""}
- name: lost-create-repeated
  scenario: lost-create-makes-no-second-head
  edits:
    - {file: pods/expectations.go, replace: "if apiwrite.Refused(err) && !apierrors.IsAlreadyExists(err) {", with: "if !apierrors.IsAlreadyExists(err) {"}
- name: lost-node-freezes-group
  scenario: worker-on-lost-node
  edits:
    - {file: internal/raycluster/group.go, replace: "case r.all(g.s.abandoned):\n", with: "\n"}
- name: autoscaled-workers-shrunk
  scenario: gitops-restores-replicas
  edits:
    - {file: internal/raycluster/group.go, replace: "g.s.cluster.Spec.Autoscales() && !g.s.cfg.RandomPodDelete", with: "false"}
- name: removed-group-kept
  scenario: removed-group
  edits:
    - {file: internal/raycluster/plan.go, replace: "if !s.takeover.SparesRemovedGroup(name, s.workers[name]) {", with: "if false {"}
- name: evicted-head-awaited
  scenario: evicted-head
  edits:
    - {file: internal/raycluster/plan.go, replace: "case podstate.Dead(head) &&", with: "case podstate.Dead(head) && head.Spec.RestartPolicy == \"Never\" &&"}
- name: pod-phase-trusted
  scenario: ray-exits-beside-a-sidecar
  edits:
    - {file: internal/podstate/podstate.go, replace: "return pod.Spec.RestartPolicy == corev1.RestartPolicyNever &&", with: "return false &&"}
- name: failing-pods-not-delayed
  scenario: pods-keep-failing
  edits:
    - {file: internal/raycluster/failures.go, replace: "First: 2 * time.Second", with: "First: 0"}
- name: selector-follows-spec
  scenario: head-label-edited
  edits:
    - {file: internal/child/service.go, replace: "selector = matching(selector, head)", with: "_ = matching"}
- name: partial-replica-rebuilt
  scenario: quota-admits-half-a-replica
  edits:
    - {file: internal/raycluster/group.go, replace: "!g.canBeCompleted(r)", with: "true"}
- name: redis-cleaned-too-early
  scenario: redis-cleanup-waits-for-the-head
  edits:
    - {file: internal/raycluster/finalizer.go, replace: "case len(s.heads) > 0:", with: "case len(s.heads) > 9:"}
- name: takeover-overwrites-evidence
  scenario: refused-record-keeps-the-evidence
  edits:
    - {file: internal/raycluster/reconciler.go, replace: "p, s); err != nil && takeover.ReportedByKubeRay(cluster) {", with: "p, s); false {"}
- name: recreate-overlaps
  scenario: recreate-names-a-stuck-pod
  edits:
    - {file: internal/raycluster/upgrade.go, replace: "if s.abandoned(pod) ||", with: "if podstate.Terminating(pod) ||"}
    - {file: internal/raycluster/group.go, replace: "room -= len(g.leaving)", with: "room -= 0"}
- name: rolling-ignores-readiness
  scenario: rolling-update-halts
  edits:
    - {file: internal/raycluster/upgrade.go, replace: "if r.progress(g.hosts) != ready {", with: "if false {"}

- name: submitter-decides-verdict
  scenario: log-stream-closes
  edits:
    - {file: internal/rayjob/lifecycle/verdict.go, replace: "case !rayLacksJob || !submitterIsDone:", with: "case !submitterIsDone:"}
- name: deadline-before-asking-ray
  scenario: success-during-outage
  edits:
    - {file: internal/rayjob/lifecycle/verdict.go, replace: "\tcase d.status.JobStatus.Terminal():", with: "\tcase deadlinePassed:\n\t\treturn verdict{ending: overdue}\n\tcase d.status.JobStatus.Terminal():"}
- name: resubmitted-to-new-head
  scenario: job-head-deleted-http-mode
  edits:
    - {file: internal/rayjob/lifecycle/headloss.go, replace: "case !o.followsJob():", with: "case !o.followsJob(), o.Mode == rayv1.HTTPMode:"}
- name: submitter-ignores-session
  scenario: job-head-deleted-k8s-mode
  edits:
    - {file: internal/rayjob/lifecycle/submit.go, replace: "d.Cluster, d.Record.Session)", with: "d.Cluster, \"\")"}
- name: hanging-follower-awaited
  scenario: log-follower-hangs
  edits:
    - {file: internal/rayjob/lifecycle/verdict.go, replace: "timing.After(endedAt.Time, d.Config.SubmitterGracePeriod)", with: "endedAt.Add(1000 * time.Hour)"}
- name: logs-cut-by-cleanup
  scenario: logs-outlive-a-ttl-of-zero
  edits:
    - {file: internal/rayjob/lifecycle/verdict.go, replace: "if hurry || d.Submitter.State", with: "if true || hurry || d.Submitter.State"}
- name: deadline-leaves-driver
  scenario: deadline-on-a-shared-cluster
  edits:
    - {file: internal/rayjob/lifecycle/cleanup.go, replace: "if o.phase() != ended || !o.mayHaveLeftDriver() {", with: "if true {"}
- name: on-failure-misses-deadlines
  scenario: on-failure-covers-deadlines
  edits:
    - {file: internal/rayjob/lifecycle/cleanuprules.go, replace: "&& !o.Takeover.AsKubeRayLeftIt", with: "&& false"}
- name: deleted-job-keeps-running
  scenario: deleted-during-outage
  edits:
    - {file: internal/rayjob/lifecycle/deletion.go, replace: "if !d.mayRunAfterDeletion() || d.stopForDeletion() {", with: "if true {"}
- name: retry-beyond-budget
  scenario: failure-keeps-its-cause
  edits:
    - {file: internal/rayjob/lifecycle/retry.go, replace: "<= ptr.Deref(d.Job.Spec.BackoffLimit, 0)", with: "<= ptr.Deref(d.Job.Spec.BackoffLimit, 0)+1"}
- name: dead-driver-stays-running
  scenario: redis-driver-dies-with-head
  edits:
    - {file: internal/rayjob/lifecycle/faulttolerance.go, replace: "if d.Ray.Outcome == JobFound && d.survivesHead() {", with: "if false {"}
- name: resume-takes-old-record
  scenario: suspend-on-a-shared-cluster
  edits:
    - {file: internal/rayjob/lifecycle/submit.go, replace: "switch d.makeWay() {", with: "switch wayIsFree {"}
- name: suspended-before-pods-go
  scenario: resume-waits-for-slow-pods
  edits:
    - {file: internal/rayjob/lifecycle/teardown.go, replace: " && !d.PodsRemain", with: ""}
- name: finished-work-is-retried
  scenario: redis-driver-outlives-head
  edits:
    - {file: internal/rayjob/lifecycle/retry.go, replace: " || cause == rayv1.CauseOutcomeUnknown", with: ""}
- name: id-reused-too-soon
  scenario: id-is-reused-at-once
  edits:
    - {file: internal/rayjob/lifecycle/sharedid.go, replace: "const idReuseDelay = 10 *", with: "const idReuseDelay = 0 *"}
- name: twin-stops-the-owner
  scenario: twin-job-deleted
  edits:
    - {file: internal/rayjob/lifecycle/stop.go, replace: "case d.followsForeignJob():", with: "case false:"}
- name: lost-finalizer-stays-lost
  scenario: replaced-job-still-stops-its-driver
  edits:
    - {file: internal/rayjob/lifecycle/evidence.go, replace: "if !d.hasLostFinalizer() {", with: "if true {"}
- name: lost-job-says-running
  scenario: ended-job-says-running
  edits:
    - {file: internal/rayjob/lifecycle/status.go, replace: "if wasLostWithHead(status) &&", with: "if false &&"}
- name: probe-without-user-agent
  scenario: old-ray-autoscales-a-job
  edits:
    - {file: internal/render/probes.go, replace: "User-Agent: raykeeper-probe", with: "Accept: */*"}
- name: empty-start-params-dropped
  scenario: old-ray-autoscales-a-job
  edits:
    - {file: internal/render/job.go, replace: "SpellOutEmptyKeys(&c.Spec)", with: ""}
- name: auth-mode-left-to-ray
  scenario: new-ray-needs-no-token
  edits:
    - {file: internal/render/auth.go, replace: "\taddDefaultAuthMode(container, c)\n", with: ""}
- name: busy-head-replaced-for-its-autoscaler
  scenario: autoscaler-exits-beside-a-job
  edits:
    - {file: internal/raycluster/autoscaler.go, replace: "busy || err != nil || awaitsVerdict(ctx, p) {", with: "busy && false || err != nil {"}
- name: cron-replays-missed-ticks
  scenario: cron-catches-up-once
  edits:
    - {file: internal/raycronjob/ticks.go, replace: "end.Sub(latest) > time.Second;", with: "false;"}

- name: switch-before-applications-run
  scenario: failed-import-keeps-the-old-cluster
  edits:
    - file: internal/rayservice/rollout/health.go
      replace: " && !c.Health.NotServing.Exists()"
      with: ""
- name: new-config-to-old-cluster
  scenario: serve-head-crash-in-upgrade
  edits:
    - file: internal/rayservice/rollout/health.go
      replace: "case !followsSpec:"
      with: "case !followsSpec && o.Spec.Invalid != \"\":"
- name: lost-switch-undone
  scenario: lost-switch-is-not-undone
  edits:
    - file: internal/rayservice/execute_services.go
      replace: "if pending.Exists() && seen.ServeServiceDecides() &&"
      with: "if false &&"
- name: bounds-never-applied
  scenario: bounds-apply-in-place
  edits:
    - file: internal/rayservice/inplace/template.go
      replace: "\tt.Fields.merge(StampedOn(live), &updated.Spec)\n"
      with: ""
- name: in-place-resets-replicas
  scenario: appended-group
  edits:
    - file: internal/rayservice/inplace/template.go
      replace: "\tfor _, group := range t.Cluster"
      with: "\tcluster.Spec = *t.Cluster.Spec.DeepCopy()\n\tfor _, group := range t.Cluster"
- name: revert-builds-third-cluster
  scenario: upgrade-reverted
  edits:
    - file: internal/rayservice/rollout/clusters.go
      replace: "case active.Match.Fits:"
      with: "case active.Match.Fits && !pending.isNamed():"
    - file: internal/rayservice/rollout/clusters.go
      replace: "return !active.Match.Fits && "
      with: "return "
- name: shared-redis-namespace
  scenario: fixed-redis-namespace
  edits:
    - {file: internal/obstacle/store.go, replace: "store != (render.Store{}) && store ==", with: "false && store =="}
- name: old-cluster-deleted-at-once
  scenario: blue-green
  edits:
    - file: internal/rayservice/rollout/retirement.go
      replace: "s.Delay + deletionMargin"
      with: "0"
- name: weight-before-readiness
  scenario: incremental
  edits:
    - file: internal/rayservice/rollout/steps.go
      replace: "if hasWaited(s.Interval) && s.toIsReady {"
      with: "if hasWaited(s.Interval) {"
    - file: internal/rayservice/execute_traffic.go
      replace: "receiver != nil {"
      with: "receiver != nil && traffic.Promote {"
- name: serve-exception-is-final
  scenario: serve-controller-fails-once
  edits:
    - file: internal/rayservice/execute_serveconfig.go
      replace: "case errors.Is(err, dashboard.ErrRefused):"
      with: "case errors.Is(err, dashboard.ErrUnreachable) || errors.Is(err, dashboard.ErrRefused):"
    - file: internal/rayservice/serveconfig/history.go
      replace: " && validationError.MatchString(h.Refusal)"
      with: ""
- name: echo-proves-delivery
  scenario: capacity-edit-survives-a-failure
  edits:
    - file: internal/rayservice/serveconfig/delivery.go
      replace: "return d.History.DeployedBefore != d.Ray.lastDeployed()"
      with: "return true"
- name: revert-overtaken
  scenario: revert-outlasts-a-late-config
  edits:
    - file: internal/rayservice/serveconfig/delivery.go
      replace: "case d.History.Sending != \"\":"
      with: "case false:"
- name: dead-sidecar-holds-configs
  scenario: dead-sidecar-holds-no-config
  edits:
    - file: internal/podstate/podstate.go
      replace: "containerIsReady := ray != nil && ray.Ready"
      with: "containerIsReady := ray != nil && false"
- name: dead-cluster-awaited
  scenario: upgrade-from-dead-cluster
  edits:
    - file: internal/rayservice/rollout/traffic.go
      replace: "downAfter = 2 * time.Minute"
      with: "downAfter = 1000 * time.Hour"
- name: upgrade-outlives-its-strategy
  scenario: upgrade-switched-off
  edits:
    - file: internal/rayservice/rollout/clusters.go
      replace: " && pending.Match.EditsHeld"
      with: ""
- name: lost-stamps-taken-from-spec
  scenario: replaced-cluster-hides-no-edit
  edits:
    - file: internal/takeover/service.go
      replace: "len(backup) > 0 {"
      with: "false {"
    - file: internal/takeover/service.go
      replace: "return byKubeRay || "
      with: "return true || "
- name: scale-gates-overwritten
  scenario: scale-gates-are-kept
  edits:
    - file: internal/rayservice/inplace/fields.go
      replace: "mergeList(group.ScaleStrategy.ScaleGate, before.ScaleGates, now.ScaleGates)"
      with: "now.ScaleGates"
- name: hash-covers-release
  scenario: upgrade-touches-nothing
  edits:
    - file: internal/rayservice/inplace/template.go
      replace: "\treturn spechash.Hash(cluster"
      with: "\treturn cluster.Annotations[rayv1.VersionAnnotation] == t.Cluster.Annotations[rayv1.VersionAnnotation] && spechash.Hash(cluster"

- name: held-service-upgrades
  scenario: queue-preempts-service
  edits:
    - {file: internal/rayservice/rollout/queue.go, replace: "return o.Spec.Held.Exists() && !active.Match.EditsHeld", with: "return o.Spec.Held.Exists() && active.Match.Fits"}
- name: admission-makes-second-cluster
  scenario: queue-preempts-service
  edits:
    - {file: internal/rayservice/rollout/queue.go, replace: "return cluster.Suspension.MayResume || cluster.Suspension.AdmittedElsewhere || o.isEmptyAndInTheWay(cluster)", with: "return o.isEmptyAndInTheWay(cluster)"}
- name: pods-stay-on-earlier-flavor
  scenario: queue-readmits-starting-cluster
  edits:
    - {file: internal/raycluster/upgrade.go, replace: "if !wasNotWaitedFor || !s.outdated(pod) {", with: "if !wasNotWaitedFor || !s.outdated(pod) || true {"}
- name: queue-goes-unnamed
  scenario: queue-preempts-job
  edits:
    - {file: internal/obstacle/queue.go, replace: "queue != \"\" {", with: "queue != \"\" && false {"}
- name: preempted-run-unrecorded
  scenario: queue-preempts-job
  edits:
    - {file: internal/rayjob/lifecycle/teardown.go, replace: "d.addToHistory(cause, false)", with: "_ = cause"}
- name: orphaned-pods-never-owned
  scenario: orphaned-cluster
  edits:
    - {file: internal/raycluster/orphans.go, replace: "if child.IsOwnerless(pod) {", with: "if child.IsOwnerless(pod) && false {"}
- name: inherited-keys-left-behind
  scenario: orphaned-cluster
  edits:
    - {file: internal/raycluster/inheritedstorage.go, replace: "if render.StorageNamespace(p.Object) != own {", with: "if render.StorageNamespace(p.Object) != own || true {"}
- name: inherited-keys-not-copied
  scenario: replace-in-an-outage-keeps-inherited-keys
  edits:
    - {file: internal/raycluster/headservice.go, replace: "records[render.InheritedNamespaceAnnotation] = inherited", with: "_ = inherited"}
- name: orphaning-deletes-clusters
  scenario: orphaned-service
  edits:
    - {file: internal/rayservice/children.go, replace: "if r.Object.DeletionTimestamp != nil {", with: "if r.Object.DeletionTimestamp != nil && false {"}
- name: restored-route-never-owned
  scenario: restore-of-service
  edits:
    - {file: internal/rayservice/orphans.go, replace: "if r.ownsRoute() && child.IsOwnerless(objects.route) {", with: "if r.ownsRoute() && false {"}
- name: restored-job-runs-again
  scenario: restore-of-running-job
  edits:
    - {file: internal/rayjob/lifecycle/restore.go, replace: "return isRestored && o.recordOfEarlierLife() != nil", with: "return isRestored && false"}
- name: replaced-cluster-stays-ownerless
  scenario: replaced-cluster-keeps-owner
  edits:
    - {file: internal/rayjob/orphans.go, replace: "return child.IsOrphanOf(cluster, rayv1.RayJobKind, r.Object) && hasGeneratedName &&", with: "return child.AwaitsFirstReconcile(cluster) && hasGeneratedName &&"}
- name: proxy-taken-for-ray
  scenario: mesh-hides-no-dead-ray
  edits:
    - {file: internal/podstate/maincontainer.go, replace: "if HasVariable(&containers[i], variable) {", with: "if HasVariable(&containers[i], variable) && i == 0 {"}

- name: old-disruption-explains-a-failure
  scenario: old-disruption-explains-nothing
  edits:
    - {file: internal/rayjob/lifecycle/cause.go, replace: "times.EndTime.Sub(o.firstNoticeOf(&mishap)) <= podstate.Aftermath", with: "times.EndTime.Sub(o.firstNoticeOf(&mishap)) <= 60*podstate.Aftermath"}
- name: evidence-is-not-recorded
  scenario: worker-has-gone-by-the-verdict
  edits:
    - {file: internal/raycluster/losthead.go, replace: "if !changed {", with: "if !changed || len(struck) > 0 {"}
- name: verdict-before-the-evidence
  scenario: worker-node-off
  edits:
    - {file: internal/rayjob/lifecycle/verdict.go, replace: "if !hurry && d.awaitsEvidence() {", with: "if hurry && d.awaitsEvidence() {"}
- name: ignored-once-too-often
  scenario: limit-runs-out
  edits:
    - {file: internal/rayjob/lifecycle/retry.go, replace: "counted.Count >= *rule.Limit", with: "counted.Count > *rule.Limit"}
- name: hold-counts-from-the-start
  scenario: suspension-does-not-count
  edits:
    - {file: internal/rayjob/lifecycle/hold.go, replace: "Since: *timing.Timestamp(d.Now)}", with: "Since: d.Job.CreationTimestamp}"}
- name: startup-timer-ignored
  scenario: settles-for-min-replicas-http
  edits:
    - {file: internal/rayjob/lifecycle/startup.go, replace: "return o.has(rayv1.WaitForAllWorkers)", with: "return o.has(policy.WaitFor)"}
- name: diagnostics-never-ask-ray
  scenario: live-job-fails-at-once
  edits:
    - {file: internal/rayjob/diagnostics.go, replace: "if step.AskRay && c.Activity != nil {", with: "if step.AskRay && c.Activity == nil {"}
- name: budget-outlives-its-job
  scenario: live-budget-holds-a-drain
  edits:
    - {file: internal/raycluster/budgets.go, replace: "jobHasEnded || s.wantsSuspension()", with: "jobHasEnded && job.Spec.Suspend || s.wantsSuspension()"}
- name: drain-without-its-grace-period
  scenario: driver-finishes-on-a-draining-worker
  edits:
    - {file: internal/render/drain.go, replace: "\tpod.TerminationGracePeriodSeconds = grace\n", with: "\n"}
- name: short-job-does-not-count-as-use
  scenario: idle-only-when-nothing-needs-it
  edits:
    - {file: internal/raycluster/idle.go, replace: "status.IdleSince == nil || lastUsed.After(status.IdleSince.Time)", with: "status.IdleSince == nil || lastUsed.After(p.Now())"}
- name: trusts-rays-list-of-nodes
  scenario: worker-node-off
  edits:
    - {file: internal/rayjob/lifecycle/cause.go, replace: "found != \"\" && slices", with: "found == \"-\" && slices"}
- name: hold-ignored-without-a-gateway
  scenario: hold-preview-promote
  edits:
    - {file: internal/rayservice/rollout/traffic.go, replace: "case isReady && !isHeld:", with: "case isReady && (!isHeld || o.Spec.Promote == \"\"):"}
- name: stale-annotation-promotes
  scenario: stale-promotion
  edits:
    - {file: internal/rayservice/rollout/promotion.go, replace: "o.Spec.Promote == pending.Name() && pending.Exists()", with: "o.Spec.Promote != \"\" && pending.Exists()"}
- name: abort-goes-with-its-annotation
  scenario: abort-outlasts-its-annotation
  edits:
    - {file: internal/rayservice/rollout/promotion.go, replace: "if abort.Revision != o.Spec.Revision {", with: "if abort.Revision != o.Spec.Revision || o.Spec.Abort == \"\" {"}
- name: preemption-rolls-out-an-aborted-spec
  scenario: abort-outlasts-its-annotation
  edits:
    - {file: internal/rayservice/rollout/queue.go, replace: "if o.keepsSpecThroughHold(cluster) {", with: "if o.keepsSpecThroughHold(cluster) && !o.isAborted(cluster) {"}
- name: canary-overshoots-its-ceiling
  scenario: ceiling-removed
  edits:
    - {file: internal/rayservice/rollout/steps.go, replace: "goal: steps.ceiling(), capacityGoal: steps.ceiling(),", with: "goal: min(full, steps.ceiling()+5), capacityGoal: min(full, steps.ceiling()+5),"}
- name: deadline-counts-a-hold
  scenario: deadline-only-reports
  edits:
    - {file: internal/rayservice/rollout/progress.go, replace: "case rayv1.RolloutHolding, rayv1.RolloutRollingBack,", with: "case rayv1.RolloutRollingBack,"}
- name: traffic-moves-to-min-replicas
  scenario: load-sizes-the-new-cluster
  edits:
    - {file: internal/rayservice/rollout/sizing.go, replace: "if needed > scale.Min && canGrow {", with: "if needed > scale.Max && canGrow {"}
- name: raised-minimum-stays
  scenario: load-sizes-the-new-cluster
  edits:
    - {file: internal/rayservice/rollout/sizing.go, replace: "released(active, o.hasJustSettled())", with: "released(active, true)"}
- name: grows-before-the-pods-go
  scenario: no-surge-with-4-gpus
  edits:
    - {file: internal/rayservice/rollout/steps.go, replace: "needsItsPods && o.Now.Before(due) {", with: "needsItsPods && o.Now.After(due) {"}
- name: service-recreate-overlaps
  scenario: recreate-needs-no-spare-gpu
  edits:
    - {file: internal/rayservice/rollout/clusters.go, replace: "\t\treturn o.OtherClusters\n", with: "\t\treturn obstacle.Obstacle{}\n"}
- name: lost-node-is-not-left
  scenario: service-head-on-lost-node
  edits:
    - {file: internal/rayservice/rollout/replacement.go, replace: "return active.mustLeaveNode() && !active.OwnStore", with: "return active.HeadNode == NodeDraining && !active.OwnStore"}
- name: replacement-takes-the-aborted-spec
  scenario: lost-node-rolls-out-no-aborted-spec
  edits:
    - {file: internal/rayservice/execute_clusters.go, replace: "if !plan.Active.Match.Fits {", with: "if plan.Active.Match.Fits {"}
- name: unready-head-asked-through-its-service
  scenario: live-job-outlives-its-autoscaler
  edits:
    - {file: internal/rayhead/rayhead.go, replace: "isUpButUnready := podstate.RayIsUp(head)", with: "isUpButUnready := c == nil && podstate.RayIsUp(head)"}
- name: dropped-cluster-keeps-its-percentage
  scenario: deleted-canary-shows-no-traffic
  edits:
    - {file: internal/rayservice/rollout/status.go, replace: "hasLeftRoute := len(traffic.Weights) > 0 &&", with: "hasLeftRoute := len(traffic.Weights) > 2 &&"}
- name: unready-new-head-is-not-followed
  scenario: redis-new-head-without-autoscaler
  edits:
    - {file: internal/rayjob/lifecycle/needs.go, replace: "!podstate.RayIsUp(o.Head)", with: "o.Head == nil || !podstate.Ready(o.Head)"}
- name: cached-owner-is-trusted
  scenario: orphaned-cluster-is-applied-at-once
  edits:
    - {file: internal/raycluster/plan.go, replace: "(!s.view.Complete || s.mayInheritPods)", with: "!s.view.Complete"}
- name: token-follows-the-spec
  scenario: token-of-an-outdated-head
  edits:
    - {file: internal/rayhead/token.go, replace: "TokenSource{inHead, inSpec}", with: "TokenSource{inSpec}"}
- name: job-meets-a-recovered-head
  scenario: redis-job-meets-a-recovered-head
  edits:
    - {file: internal/rayjob/lifecycle/reconnect.go, replace: "if !slices.ContainsFunc(d.Workers, d.predatesHead) ||", with: "if !slices.ContainsFunc(d.Workers[:0], d.predatesHead) ||"}
- name: unstarted-entrypoint-blamed
  scenario: driver-finds-no-room
  edits:
    - {file: internal/rayjob/lifecycle/cause.go, replace: "if neverStarted.MatchString(message) {", with: "if neverStarted.MatchString(message) && false {"}
- name: in-place-edit-overwrites-tolerations
  scenario: others-toleration-stays
  edits:
    - {file: internal/rayservice/inplace/fields.go, replace: "live.Tolerations = mergeList(live.Tolerations, applied.Tolerations, wanted.Tolerations)", with: "live.Tolerations = slices.Clone(wanted.Tolerations)"}
- name: late-serve-config-not-corrected
  scenario: late-config-is-overruled
  edits:
    - {file: internal/rayservice/serveconfig/delivery.go, replace: " && !d.capacityDiffers() && !d.wasOverwritten():", with: " && !d.capacityDiffers():"}
- name: removed-group-spared-for-ever
  scenario: removed-group-waits-for-an-edit
  edits:
    - {file: internal/takeover/adoptedpods.go, replace: "return !wasInSpec && c.isUnedited() && slices", with: "return !wasInSpec && slices"}
