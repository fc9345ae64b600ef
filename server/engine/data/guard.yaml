# What the guard refuses. `guard.entries` in the baseline's `callgate.yaml` takes the same form.

recursive-rm:
  why: deletes whole directories, which cannot be undone
  commands: ["{rm,grm} {-r,-R,--recursive}", "remove-item -[rR]*", "{rd,rmdir,del,erase,remove-item} ... /[sS]", rimraf]

git-reset-hard:
  why: throws away uncommitted work
  commands:
  - git reset --hard
  - git checkout {-f,--force}
  - git switch {-f,--force,--discard-changes}
  - git read-tree --reset -u

git-clean:
  why: deletes untracked files, which git cannot bring back
  commands: ["git clean {-f,--force}", "git clean ... clean.require[Ff]orce=*"]

force-push:
  why: overwrites history that others may have
  commands:
  - git {push,send-pack} {-f,--force,--force-with-lease,--mirror}
  - git {push,send-pack} ... {+*,remote.*.push=+*,remote.*.mirror,remote.*.mirror=[!fn0]*}

git-branch-force-delete:
  why: deletes a branch even if it is not merged
  commands: [git branch -D, "git branch {-d,--delete} {-f,--force}", "git update-ref -d ... refs/heads/*"]

drop-table:
  why: destroys data in a database
  commands:
  - "{psql,pgcli,mysql,mariadb,mycli,mysqladmin,sqlite,sqlite3,litecli,duckdb,sqlcmd,sqlplus,cqlsh}"
  - "{clickhouse,clickhouse-client,cockroach,snowsql,usql,trino,bq}"
  statements: [DROP, TRUNCATE]

drop-database:
  why: destroys a database
  commands: [dropdb, pg_dropcluster]

make-filesystem:
  why: erases a disk
  commands:
  - "{mkfs,mke2fs,mkdosfs,mkntfs,newfs,blkdiscard}"
  - "{mkfs.*,newfs_*}"
  - wipefs {-a,--all}
  - diskutil {eraseDisk,eraseVolume,partitionDisk,reformat,zeroDisk,randomDisk,secureErase}

raw-device:
  why: writes straight to a disk
  writes: ["/dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,md,dm-,loop,nbd,mapper/,block/}**", "/dev/{mem,kmem,root}"]

chmod-777:
  why: lets anyone change the files
  commands: ["chmod ... {777,?777,00777,=777,+777,{a,ugo}{+,=}rwx}", "chmod ... [ugo][+=]rwx,[ugo][+=]rwx,[ugo][+=]rwx"]

power-off:
  why: stops the machine
  commands: ["{shutdown,reboot,halt,poweroff}", "systemctl {reboot,halt,poweroff,kexec,soft-reboot}", "systemctl {start,isolate} {reboot,halt,poweroff}.target", "{init,telinit} {0,6}"]

fork-bomb:
  why: starts processes without end
  hazard: fork_bomb

download-run:
  why: runs code from the network that nobody has read
  hazard: download_run
