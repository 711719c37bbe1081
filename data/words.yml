# What headings and cells are called, in lower case and without accents. Each word is a regular expression, in which
# _ stands for a space. A word in a new language belongs here; a whole export belongs in layouts.yml.
time: >-
  date_?time time_?stamp dates? times? period interval ds dt ts tstp mtu utc gmt datum zeit\w* \w+datum \w+zeit\w*
  aika \w+aika ajankohta fecha data dato tid tidspunkt tidpunkt tijd tijdstip horodate giorno dia jour pvm
start: start\w* begin\w* from commencing von ab van fra fran debut desde inicio inizio alku\w*
end: end end(ing|date|time|e|datum|uhrzeit|zeit) to until till? bis tot eind\w* fin hasta fim fine loppu\w* slutt?\w*
interval_start: (interval|period|hour)_(start|beginning) (start|beginning)_of_(the_|each_)?(interval|period|hour)
interval_end: (interval|period|hour)_end(ing|s)? end_of_(the_|each_)?(interval|period|hour) fin_de_pas
year: year yr jahr vuosi annee ano anno jaar ar
month: month mon monat kuukausi mois mes mese maand maned manad
week: week wk woche kalenderwoche viikko semaine semana settimana uge uke vecka
day: day tag paiva jour dia giorno dag
hour: hours? hr he stunde uhrzeit tunti heures? hora ora uur timme (settlement|trading)_period sp periodo?
minute: minutes? min
calendar: year yr jahr month monat week day weekday dow quarter hours? minutes? wochentag holiday weekend
clock: time_?zone tz zeitzone
id: >-
  id ids name number no nr nummer code key series unique customer client household building site meter account
  premises? service metering point serial device entity user home house consumer lclid mprn mpan nmi ean cups pod prm
  pdl cpe gsrn esiid kunde\w* zahl(er|punkt)(nummer)? anlage(nnummer)? malepunkt\w* mittauspiste\w* tunnus identifiant
product: >-
  products? items? articles? parts? skus? material stock_?code upc gtin ean asin plu brand series unique_id
  artikel\w* produkt\w* produit producto articulo prodotto tuote\w* vare\w*
place: stores? shops? branch outlet location warehouse site region country market channel customer client filiale kunde\w*
area: area zone country map_code
type: >-
  type typ tyyppi tipo register direction flow channel category commodity fuel medium utility obis\w* richtung
  energierichtung units? uom
remark: notes? comments? remarks? description
unit: units? uom \w*einheit eenheid unite unidad \w*enhed enhet yksikko\w*
value: values? y amount volume quantity state \w*wert valeur valor valore waarde verdi varde mængde maara
meters: >-
  energy electric(ity)? consum\w* usage used? load demand power import\w* offtake delivered readings? a_plus 1_8_\d
  \w*verbrauch\w* \w*bezug energie\w* strom leistung \w*stand afname verbruik levering elektriciteit consommation
  soutirage puissance \w*kulutus forbru[gk]\w* forbrukning prelievo prelevata energia
  pobor pobran\w* zuzycie spotreba odber poraba fogyasztas tarbimine paterins suvartojimas
dial: \w*stand index odometer
export: >-
  export\w* feed_?in fed_in inject\w* returned received surplus to_grid 2_8_\d einspeis\w* \w+einspeisung
  teruglever\w* excedent\w* vertid[oa] immessa immissione ylijaama\w* myynti overskudd?\w*
  overskott\w* inmatning innmating injec\w* oddan\w* dodavka oddaja betaplalas
generation: generat\w* produc(ed|tion|tie) solar pv wind erzeugung \w*tuotanto produk[st]\w* battery
register: >-
  day night (off_?|on_?|mid_?)?peak shoulder low high normal tariff? rate controlled t[1-4] ht nt hp hc f[1-3] dag
  nacht tag dal piek jour nuit \w+tarif paiva yo
total: (grand_|sub_?)?totals? sum all overall summe gesamt\w* totaal totale totalt yhteensa i_alt
load: load demand last netzlast consumption power consommation verbrauch demanda
forecast: forecast day_ahead prevision_j_1 prognose
temperature: temp temperatur[ea]? \w+temperatur \w*lampotila t2m tavg dry_?bulb ^t(_[cf])?$
prices: prices? spot \w*preis \w*pris \w*hinta prix precio prezzo prijs lmp rrp
with_vat: >-
  (incl?|including|includes|inkl|with|sis|sisaltaa|mit|med|con)_(\d+_)*(vat|tax|gst|mwst|ust|moms|mva|alv|btw|iva|tva)
  (vat|tax|iva)_(incl|included|incluido|inclusa) ttc brutto gross verollinen
without_vat: (excl?|excluding|exkl|without|ohne|not_include|not_including)_(vat|tax|mwst|moms|btw) alv_0 netto
sales: sales quantity qty units sold demand volume scripts menge absatz verkauf ventes ventas cantidad quantite aantal antal
commodity: (natural_)?gas \w+gas gaz water wasser reactive? blind\w* inducti\w* capaciti\w* district_heat\w*
other: >-
  costs? charges? bill fee eur usd gbp kosten \w+kosten betrag cout coste kostnad voltage spannung current frequency
  humidity co2 emissions? carbon status quality flag estimated? qualitat ersatzwert factor multiplier postcode zip
  capacity duration resolution latitude longitude account serial unnamed
driver: revenue turnover profit margin discount promo\w* deal display feature stock inventory holiday umsatz invoice order
rating: contract\w* subscri\w* capacity fuse max\w* peak rated souscrite anschluss\w*
filler: >-
  \d+ of the in per de en at for and net active actual average avg mean min max hourly daily weekly monthly half hour
  outdoor outside air unit grid local total c f r ending starting beginning start end from to read stock_?code
