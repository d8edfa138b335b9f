# The sidecar and an agent on Kubernetes. See docs/operating.md.
#
#   kubectl apply -f compose/kubernetes.yml
#
# Any pod of the namespace with the label vera-browser/client: "true" may use the browsers.

apiVersion: apps/v1
kind: Deployment
metadata:
  name: chrome
spec:
  replicas: 2
  selector:
    matchLabels: &chrome
      app.kubernetes.io/name: chrome
      app.kubernetes.io/part-of: vera-browser
  template:
    metadata:
      labels: *chrome
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      shareProcessNamespace: true # the pod's first process then reaps Chrome's orphans
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: chrome
          image: zenika/alpine-chrome:124
          args:
            - --no-sandbox
            - --disable-gpu
            - --disable-dev-shm-usage
            - --disable-background-networking
            - --disable-component-update
            - --no-first-run
            - --site-per-process
            - --blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4
            - --force-webrtc-ip-handling-policy=disable_non_proxied_udp
            - --webrtc-ip-handling-policy=disable_non_proxied_udp
            - --remote-debugging-address=0.0.0.0
            - --remote-debugging-port=9222
            - --user-data-dir=/tmp/profile
            - about:blank
          env:
            - { name: HOME, value: /home/chrome }
          ports:
            - { name: cdp, containerPort: 9222 }
          startupProbe:
            httpGet: &version { path: /json/version, port: cdp }
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 60
          readinessProbe:
            httpGet: *version
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            httpGet: *version
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { cpu: "2", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: home, mountPath: /home/chrome }
      volumes:
        - name: tmp
          emptyDir: { medium: Memory, sizeLimit: 1Gi }
        - name: home
          emptyDir: { medium: Memory, sizeLimit: 64Mi }
---
# Headless: the name gives every ready pod's address, and each session picks one and stays there.
apiVersion: v1
kind: Service
metadata:
  name: chrome
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: chrome
    app.kubernetes.io/part-of: vera-browser
  ports:
    - { name: cdp, port: 9222, targetPort: cdp }
---
# Only clients reach the browser, and the browser reaches only clients, whose proxies listen on
# a new port for each session. It needs no DNS. The cluster's network plugin must enforce policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: chrome
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: chrome
      app.kubernetes.io/part-of: vera-browser
  policyTypes: [Ingress, Egress]
  ingress:
    - from: &clients
        - podSelector:
            matchLabels: { vera-browser/client: "true" }
      ports:
        - { protocol: TCP, port: 9222 }
  egress:
    - to: *clients
      ports:
        - { protocol: TCP }
---
# An example client. Build its image from Dockerfile.agent, or put the binary in your own.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: agent
      app.kubernetes.io/part-of: vera-browser
  template:
    metadata:
      labels:
        app.kubernetes.io/name: agent
        app.kubernetes.io/part-of: vera-browser
        vera-browser/client: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      shareProcessNamespace: true # the pod's first process then reaps ended sessions
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: agent
          image: localhost/vera-browser-agent:dev # replace with the name that you pushed
          env:
            - { name: VERA_BROWSER_URL, value: "ws://chrome:9222" }
          # No liveness probe: restarting the agent would not mend a browser.
          readinessProbe:
            exec:
              command: [vera-browser, health]
            periodSeconds: 30
            timeoutSeconds: 10
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: "1", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: home, mountPath: /home/agent }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 2Gi }
        - name: home # make this a PersistentVolumeClaim to keep profiles
          emptyDir: { sizeLimit: 1Gi }
