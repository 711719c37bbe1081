# Exports that are read with no options: stored recipes, in the vocabulary of `meters_format` and its like.
# `match` is a regular expression, searched for in the title and the headings joined by semicolons; \1 is its first group.
# Columns and cells are named by how they start or end, and may be absent. Whatever is left out is recognised as in
# any table. `site` and `default_unit` serve where neither the user nor the file gives a time zone or a unit.

# Load
- {layout: ENTSO-E load, kind: load, match: 'Actual Total Load', value: Actual Total Load, dates: day_first, stamps: start}
- {layout: NESO demand, kind: load, match: 'SETTLEMENT_DATE;SETTLEMENT_PERIOD;(.*;)?ND;', value: ND, periods: 30,
   keep: {FORECAST_ACTUAL_INDICATOR: A}, country: GB, clock: Europe/London, default_unit: MW}
- {layout: SMARD load, kind: load, match: ';((?:Gesamt \(|Total \()?(?:Netzlast|grid load)\)? \[MWh\])', value: '\1',
   country: DE, clock: CET}
- {layout: RTE éCO2mix, kind: load, match: 'rim.{1,2}tre;Nature;Date;Heures?;.*Consommation', time: [Date, Heure],
   value: Consommation, stamps: start, country: FR, clock: CET, default_unit: MW}

# Prices. ENTSO-E's sequence 1 is the coupled day-ahead auction, and a price that repeats may have no row.
- {layout: ENTSO-E prices, kind: prices, match: 'MTU.*;(Day-ahead(?: Price)? [(\[])', time: MTU, value: '\1',
   keep: {Sequence: [Sequence 1, Without sequence]}, dates: day_first, absent: repeat}
- {layout: Nord Pool Elspot, kind: prices, match: 'Hours;SYS;', dates: day_first, stamps: start, clock: CET, site: CET,
   default_unit: EUR/MWh}
- {layout: Nord Pool data portal, kind: prices, match: 'Delivery Start.*Price \((\w{3})\)', site: CET, default_unit: '\1/MWh'}
- {layout: SMARD prices, kind: prices, match: '(Deutschland/Luxemburg|Germany/Luxembourg) \[.{1,3}/MWh\]', clock: CET, site: CET}

# Meters
- {layout: '\1', kind: meters, match: '^(NEM12|Green Button);meter;flow;', time: start, step: minutes, stamps: start,
   id: meter, value: kWh, export_rows: {flow: export}, sum_over: channel, cumulative: false}
- {layout: UCI ElectricityLoadDiagrams, kind: meters, match: '^column 1;MT_\d{3}\b', stamps: end, zeros: before_start,
   site: Europe/Lisbon, default_unit: kW}
- {layout: Fingrid Datahub, kind: meters, match: 'Mittauspisteen tunnus.*Alkuaika', id: Mittauspisteen, time: Alkuaika,
   step: Resoluutio, value: Määrä, site: Europe/Helsinki}
- {layout: Fingrid Datahub, kind: meters, match: '(Metering ?Point ?GSRN);.*Start Time', id: '\1', time: Start Time,
   step: Resolution, value: Quantity, site: Europe/Helsinki}
- {layout: Caruna, kind: meters, match: 'Ajankohta;.*(Laskutettava kulutus)', value: '\1', site: Europe/Helsinki}
- {layout: Eloverblik, kind: meters, match: '(M.lepunkt.?id);Fra.dato;Til.dato;(M.ngde)', id: '\1', value: '\2',
   site: Europe/Copenhagen}
- {layout: ESB Networks, kind: meters, match: 'MPRN.*Read Date and End Time', id: MPRN, value: Read Value,
   dates: day_first, site: Europe/Dublin}
- {layout: Low Carbon London, kind: meters, match: 'LCLid.*KWH/hh', id: LCLid, stamps: start, clock: UTC, site: Europe/London}
- {layout: Enedis, kind: meters, match: 'Identifiant PRM.*Horodate;Valeur', time: Horodate, value: Valeur, stamps: end,
   site: Europe/Paris}
- {layout: Fluvius, kind: meters, match: ';EAN.*;Register;Volume;', id: EAN, value: Volume, sum_over: Register,
   dates: day_first, site: Europe/Brussels}
- {layout: CNMC, kind: meters, match: 'CUPS;Fecha;Hora;(Consumo|AE_kWh)', id: CUPS, value: '\1', export: [AS_kWh, Energia_vertida],
   dates: day_first, site: Europe/Madrid, default_unit: kWh}
- {layout: E-REDES, kind: meters, match: 'Data;Hora;.*(Consumo registado)', value: '\1', stamps: end, site: Europe/Lisbon}
- {layout: Green Button CSV, kind: meters, match: 'TYPE;DATE;START TIME;END TIME;', dates: month_first}
- {layout: Ausgrid solar homes, kind: meters, match: 'Generator Capacity;Postcode;Consumption Category', id: Customer,
   export_rows: {Consumption Category: GG}, sum_over: Consumption Category, site: Australia/Sydney, default_unit: kWh}
- {layout: Netz Niederösterreich, kind: meters, match: '^Messzeitpunkt;', stamps: end, site: Europe/Vienna}
- {layout: Wiener Netze, kind: meters, match: '(Zeit von;Zeit bis|Ende Ablesezeitraum);.*AT\d{6}', site: Europe/Vienna}
- {layout: Linz Netz, kind: meters, match: '^Datum von;Datum bis;.* in kWh;Ersatzwert', site: Europe/Vienna}
- {layout: Netz Oberösterreich, kind: meters, match: '^Datum;kWh;kW;Status', site: Europe/Vienna}
