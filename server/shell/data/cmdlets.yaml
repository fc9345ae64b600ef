# What PowerShell and `cmd` call things. `programs/shells.yaml` says what each cmdlet does.

# The cmdlets whose parameters are read, each with its aliases in PowerShell and its names in `cmd`.
# A parameter that its row does not list is held.
files:
  Get-Content: gc cat type
  Set-Content: ""
  Add-Content: ac
  Clear-Content: clc
  Out-File: ""
  Tee-Object: tee
  Select-String: sls
  Get-FileHash: ""
  Import-Csv: ipcsv
  Export-Csv: epcsv
  Format-Hex: fhx
  Remove-Item: ri rm rmdir rd del erase
  Copy-Item: cpi cp copy
  Move-Item: mi mv move
  Rename-Item: rni ren rename
  Compress-Archive: ""
  Expand-Archive: ""
  New-Item: ni md mkdir
  Get-ChildItem: gci ls dir
  Get-Item: gi
  Test-Path: ""
  Resolve-Path: rvpa
  Set-Location: sl cd chdir
  Push-Location: pushd
  Pop-Location: popd

# Other cmdlets, whose words are taken as they stand.
others:
  Get-Location: gl pwd
  Write-Output: write echo
  Select-Object: select
  Sort-Object: sort
  Measure-Object: measure
  Format-Table: ft
  Format-List: fl
  Get-Command: gcm
  Get-Process: gps ps
  Stop-Process: spps kill
  Start-Sleep: sleep
  Invoke-Expression: iex
  Invoke-WebRequest: iwr
  Invoke-RestMethod: irm

# Aliases that are programs too, outside Windows.
programs: [cat, cp, ls, mkdir, mv, rm, rmdir, tee]

# The parameters of the file cmdlets, by which an abbreviation is spelt out.
parameters: [
  -AllMatches, -Algorithm, -Append, -CaseSensitive, -Context, -Delimiter, -Depth, -Destination, -Directory,
  -EA, -Encoding, -ErrorAction, -Exclude, -File, -FilePath, -Filter, -First, -Force, -Head, -Hidden, -Include,
  -ItemType, -Last, -List, -LiteralPath, -Name, -NewName, -NoNewline, -NoTypeInformation, -NotMatch, -PassThru,
  -Path, -PathType, -Pattern, -Quiet, -Raw, -Recurse, -SimpleMatch, -Tail, -TotalCount, -Type, -Value,
  -Verbose, -Wait, -WhatIf, -CompressionLevel, -DestinationPath, -Update,
]

# Keywords, and commands that run code or change what a name stands for.
held: [
  begin, catch, class, configuration, data, do, dynamicparam, else, elseif, end, enum, filter, finally, for,
  foreach, function, if, param, process, return, switch, throw, trap, try, until, using, while, workflow,
  "%", foreach-object, add-type, import-module, ipmo, import-alias, ipal, new-alias, nal, set-alias, sal,
  invoke-command, icm, invoke-history, ihy, r, invoke-item, ii, start-job, sajb, start-threadjob,
  start-process, saps, start, new-psdrive, ndr, mount, set-item, si, set-variable, sv, set, new-variable, nv,
  new-object, invoke-cimmethod, invoke-wmimethod, iwmi, sc, call, path, mklink, forfiles,
]

# Drives that hold no files.
drives: [alias, cert, env, function, hkcu, hklm, temp, variable, wsman]
