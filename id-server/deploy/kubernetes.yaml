# Two Sleet servers behind the service `sleet`. Run `sleet migrate` on the database, create the secret, and put in
# your own image and database:
#
#   kubectl create secret generic sleet --from-file=password --from-file=tokens
#   kubectl apply -f kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sleet
spec:
  replicas: 2
  # A new server is not ready until it reaches the database, so a rollout in an outage stops no old one.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: sleet}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sleet}
    spec:
      # The drain time, 5 s for the last requests, and time to release the lease.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: sleet}
      containers:
        - name: sleet
          # The image from the Dockerfile beside this file.
          image: sleet:0.3.0
          env:
            - {name: SLEET_URL, value: "jdbc:mysql://db:3306/shop"}
            - {name: SLEET_USER, value: sleet}
            - {name: SLEET_PASSWORD_FILE, value: /etc/sleet/password}
            - {name: SLEET_TOKENS_FILE, value: /etc/sleet/tokens}
            # After SIGTERM, it serves on until every node has taken the pod out of the service.
            - {name: SLEET_DRAIN, value: 10s}
          ports:
            - {name: http, containerPort: 8080}
          # With SLEET_TLS_CERT and SLEET_TLS_KEY, add `scheme: HTTPS` to each probe.
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: 250m, memory: 384Mi}
            limits: {memory: 384Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            # The whole folder, because a file that is mounted with subPath never changes.
            - {name: secrets, mountPath: /etc/sleet, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: sleet, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: sleet
spec:
  selector: {app.kubernetes.io/name: sleet}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sleet
spec:
  maxUnavailable: 1
  # A pod that waits for the database serves nobody, and should not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: sleet}
