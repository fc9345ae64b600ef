apiVersion: v2
name: callgate
description: Tells agent platforms whether a tool call may run
type: application
version: 0.2.0
appVersion: 0.2.0
