# What the server's and the worker's Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A new pod is ready before an old one goes, so slots always have somewhere to move.
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  minReadySeconds: 5
  template:
    spec:
      # A worker lets running turns finish for up to 25 seconds.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      # Service links would add POSTERN_* variables that are not settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: postern
          image: postern
          envFrom:
            - configMapRef:
                name: postern
            - secretRef:
                name: postern
          ports:
            - name: http
              containerPort: 8080
          # Migrations run at start.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
