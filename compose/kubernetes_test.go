package compose

import (
	"os"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

type manifests struct {
	chrome, agent *appsv1.Deployment
	service       *corev1.Service
	policy        *networkingv1.NetworkPolicy
}

// loadManifests decodes as the API server does in strict mode: an unknown, repeated or miscased field fails.
func loadManifests(t *testing.T) manifests {
	t.Helper()
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(appsv1.AddToScheme, corev1.AddToScheme, networkingv1.AddToScheme)
	if err := groups.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	var objects []runtime.Object
	for document := range strings.SplitSeq(string(must(os.ReadFile("kubernetes.yml"))(t)), "\n---\n") {
		objects = append(objects, must(runtime.Decode(decoder, []byte(document)))(t))
	}
	if len(objects) != 4 {
		t.Fatalf("found %d objects, want 4", len(objects))
	}
	return manifests{
		chrome:  objects[0].(*appsv1.Deployment),
		service: objects[1].(*corev1.Service),
		policy:  objects[2].(*networkingv1.NetworkPolicy),
		agent:   objects[3].(*appsv1.Deployment),
	}
}

// selected names the deployments whose pods the selector picks.
func (m manifests) selected(t *testing.T, selector *metav1.LabelSelector) (names []string) {
	t.Helper()
	for _, deployment := range []*appsv1.Deployment{m.agent, m.chrome} {
		if must(metav1.LabelSelectorAsSelector(selector))(t).Matches(labels.Set(deployment.Spec.Template.Labels)) {
			names = append(names, deployment.Name)
		}
	}
	return names
}

func TestKubernetesRunsTheComposeFilesBrowser(t *testing.T) {
	m, composed := loadManifests(t), load(t, nil, stackFile).Services["chrome"]
	chrome := m.chrome.Spec.Template.Spec.Containers[0]
	equal(t, "image", chrome.Image, composed.Image)
	equal(t, "flags", chrome.Args, composed.Command)
	equal(t, "memory", chrome.Resources.Limits.Memory().Value(), int64(composed.MemLimit))
	equal(t, "CPUs", chrome.Resources.Limits.Cpu().Value(), int64(composed.CPUS))
	for _, probe := range []*corev1.Probe{chrome.StartupProbe, chrome.ReadinessProbe, chrome.LivenessProbe} {
		equal(t, "probe", probe.HTTPGet.Port.String()+probe.HTTPGet.Path, chrome.Ports[0].Name+"/json/version")
	}
	equal(t, "cluster address", m.service.Spec.ClusterIP, corev1.ClusterIPNone)
	equal(t, "served pods", m.selected(t, &metav1.LabelSelector{MatchLabels: m.service.Spec.Selector}), []string{"chrome"})
	equal(t, "endpoint", m.agent.Spec.Template.Spec.Containers[0].Env[0].Value, "ws://"+m.service.Name+":9222")
}

func TestKubernetesPodsAreConfined(t *testing.T) {
	m := loadManifests(t)
	for _, deployment := range []*appsv1.Deployment{m.agent, m.chrome} {
		t.Run(deployment.Name, func(t *testing.T) {
			pod := deployment.Spec.Template.Spec
			container := pod.Containers[0]
			equal(t, "selected pods", m.selected(t, deployment.Spec.Selector), []string{deployment.Name})
			equal(t, "non-root", *pod.SecurityContext.RunAsNonRoot, true)
			equal(t, "cluster token", *pod.AutomountServiceAccountToken, false)
			equal(t, "read-only root", *container.SecurityContext.ReadOnlyRootFilesystem, true)
			equal(t, "escalation", *container.SecurityContext.AllowPrivilegeEscalation, false)
			equal(t, "dropped capabilities", container.SecurityContext.Capabilities.Drop, []corev1.Capability{"ALL"})
			equal(t, "limits", len(container.Resources.Limits), 2)
			for i, mount := range container.VolumeMounts {
				equal(t, "volume", pod.Volumes[i].Name, mount.Name)
				equal(t, mount.Name+" has a size", pod.Volumes[i].EmptyDir.SizeLimit.IsZero(), false)
			}
		})
	}
}

func TestKubernetesBrowserTalksToClientsAlone(t *testing.T) {
	m := loadManifests(t)
	policy := m.policy.Spec
	equal(t, "fenced pods", m.selected(t, &policy.PodSelector), []string{"chrome"})
	equal(t, "directions", policy.PolicyTypes, []networkingv1.PolicyType{"Ingress", "Egress"})
	equal(t, "rules", []int{len(policy.Ingress), len(policy.Egress)}, []int{1, 1})
	equal(t, "open port", policy.Ingress[0].Ports[0].Port.IntVal, m.chrome.Spec.Template.Spec.Containers[0].Ports[0].ContainerPort)
	for _, peers := range [][]networkingv1.NetworkPolicyPeer{policy.Ingress[0].From, policy.Egress[0].To} {
		equal(t, "peers", peers, []networkingv1.NetworkPolicyPeer{{PodSelector: peers[0].PodSelector}})
		equal(t, "peer pods", m.selected(t, peers[0].PodSelector), []string{"agent"})
	}
}
