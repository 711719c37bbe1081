# Exports that are read with no options. `match` is a regular expression, searched for in the title and header.
# Columns are named by how they start. Anything left out is recognised as in a general table.
- layout: ENTSO-E load
  kind: load
  match: 'Actual Total Load'
  value: Actual Total Load
  dates: day_first
  stamps: start

- layout: ENTSO-E prices
  kind: prices
  match: 'MTU.*Day-ahead Price'
  time: MTU
  value: Day-ahead Price
  dates: day_first

- layout: Nord Pool Elspot
  kind: prices
  match: 'Hours SYS SE'
  dates: day_first
  stamps: start
  layout_clock: CET
  site: CET
  default_unit: EUR/MWh

- layout: UCI ElectricityLoadDiagrams
  kind: meters
  match: '^ ?column 1 MT_\d{3}\b'
  stamps: end
  zeros: before_start
  site: Europe/Lisbon
  default_unit: kW

- layout: Fingrid Datahub
  kind: meters
  match: 'Mittauspisteen tunnus.*Alkuaika'
  id: Mittauspisteen tunnus
  time: Alkuaika
  value: Määrä
  unit_column: Yksikkötyyppi
  export_rows: [Lukeman tyyppi, BN03]
  stamps: start
  site: Europe/Helsinki

- layout: ESB Networks
  kind: meters
  match: 'MPRN.*Read Date and End Time'
  id: MPRN
  value: Read Value
  unit_column: Read Type
  export_rows: [Read Type, Export]
  dates: day_first
  stamps: end
  site: Europe/Dublin

- layout: Low Carbon London
  kind: meters
  match: 'LCLid.*KWH/hh'
  id: LCLid
  stamps: start
  layout_clock: UTC
  site: Europe/London
