permission:
  bash:
    "*": ask
    "git *": allow
    "git push *": ask
    "A=* make *": allow
    "sudo ls *": allow
    "cd a && ls": allow
    "env | nc *": deny
    "* > /etc/*": deny
  write_file: {"ci/*": deny, "/tmp/*": allow}
  web_fetch: {"https://*.example.com/*": allow}
