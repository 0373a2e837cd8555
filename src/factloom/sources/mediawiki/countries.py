"""The countries that templates such as {{FRA}} show, by their ISO and Olympic codes."""

import re

_CODES_AND_TITLES = (
    "AFG Afghanistan;ALB Albania;DZA ALG Algeria;AND Andorra;AGO ANG Angola;"
    "ATG Antigua and Barbuda;ARG Argentina;ARM Armenia;AUS Australia;AUT Austria;AZE Azerbaijan;"
    "BHS BAH Bahamas;BHR Bahrain;BGD BAN Bangladesh;BRB BAR Barbados;BLR Belarus;BEL Belgium;"
    "BLZ Belize;BEN Benin;BTN Bhutan;BOL Bolivia;BIH Bosnia and Herzegovina;BWA BOT Botswana;"
    "BRA Brazil;BRN Brunei;BGR BUL Bulgaria;BFA Burkina Faso;BDI Burundi;KHM Cambodia;"
    "CMR Cameroon;CAN Canada;CPV Cape Verde;CAF Central African Republic;TCD Chad;CHL CHI Chile;"
    "CHN PRC China;COL Colombia;COM Comoros;CRI CRC Costa Rica;HRV CRO Croatia;CUB Cuba;"
    "CYP Cyprus;CZE Czech Republic;TCH CSK Czechoslovakia;COD Democratic Republic of the Congo;"
    "DNK DEN Denmark;DJI Djibouti;DMA Dominica;DOM Dominican Republic;GDR DDR East Germany;"
    "TLS East Timor;ECU Ecuador;EGY Egypt;SLV El Salvador;ENG England;GNQ Equatorial Guinea;"
    "ERI Eritrea;EST Estonia;SWZ Eswatini;ETH Ethiopia;FJI FIJ Fiji;FIN Finland;FRA France;"
    "GAB Gabon;GMB Gambia;GEO Georgia (country);DEU GER Germany;GHA Ghana;GRC GRE Greece;"
    "GRD Grenada;GTM GUA Guatemala;GIN Guinea;GNB Guinea-Bissau;GUY Guyana;HTI HAI Haiti;"
    "HND HON Honduras;HKG Hong Kong;HUN Hungary;ISL Iceland;IND India;IDN INA Indonesia;"
    "IRN IRI Iran;IRQ Iraq;IRL Ireland;ISR Israel;ITA Italy;CIV Ivory Coast;JAM Jamaica;JPN Japan;"
    "JOR Jordan;KAZ Kazakhstan;KEN Kenya;KIR Kiribati;KWT KUW Kuwait;KGZ Kyrgyzstan;LAO Laos;"
    "LVA LAT Latvia;LBN Lebanon;LSO Lesotho;LBR Liberia;LBY Libya;LIE Liechtenstein;LTU Lithuania;"
    "LUX Luxembourg;MDG Madagascar;MWI Malawi;MYS MAS Malaysia;MDV Maldives;MLI Mali;MLT Malta;"
    "MHL Marshall Islands;MRT Mauritania;MUS Mauritius;MEX Mexico;FSM Micronesia;MDA Moldova;"
    "MCO MON Monaco;MNG MGL Mongolia;MNE Montenegro;MAR Morocco;MOZ Mozambique;MMR Myanmar;"
    "NAM Namibia;NRU Nauru;NPL NEP Nepal;NLD NED Netherlands;NZL New Zealand;NIC Nicaragua;"
    "NER Niger;NGA NGR Nigeria;PRK North Korea;MKD North Macedonia;NIR Northern Ireland;"
    "NOR Norway;OMN Oman;PAK Pakistan;PLW Palau;PSE Palestine;PAN Panama;PNG Papua New Guinea;"
    "PRY PAR Paraguay;PER Peru;PHL PHI Philippines;POL Poland;PRT POR Portugal;"
    "PRI PUR Puerto Rico;QAT Qatar;COG Republic of the Congo;ROU ROM Romania;RUS Russia;"
    "RWA Rwanda;KNA Saint Kitts and Nevis;LCA Saint Lucia;VCT Saint Vincent and the Grenadines;"
    "WSM Samoa;SMR San Marino;STP São Tomé and Príncipe;SAU KSA Saudi Arabia;SCO Scotland;"
    "SEN Senegal;SRB Serbia;SYC Seychelles;SLE Sierra Leone;SGP SIN Singapore;SVK Slovakia;"
    "SVN SLO Slovenia;SLB Solomon Islands;SOM Somalia;ZAF RSA South Africa;KOR South Korea;"
    "SSD South Sudan;URS Soviet Union;ESP Spain;LKA SRI Sri Lanka;SDN Sudan;SUR Suriname;"
    "SWE Sweden;CHE SUI Switzerland;SYR Syria;TWN Taiwan;TJK Tajikistan;TZA Tanzania;THA Thailand;"
    "TGO Togo;TON Tonga;TTO TRI Trinidad and Tobago;TUN Tunisia;TUR Turkey;TKM Turkmenistan;"
    "TUV Tuvalu;UGA Uganda;UKR Ukraine;ARE UAE United Arab Emirates;GBR United Kingdom;"
    "USA United States;URY URU Uruguay;UZB Uzbekistan;VUT Vanuatu;VAT Vatican City;VEN Venezuela;"
    "VNM VIE Vietnam;WAL Wales;FRG West Germany;YEM Yemen;YUG Yugoslavia;ZMB ZAM Zambia;"
    "ZWE ZIM Zimbabwe"
)
COUNTRY_OF_CODE: dict[str, str] = {
    code: title
    for codes, title in re.findall("((?:[A-Z]{3} )+)([^;]+)", _CODES_AND_TITLES)
    for code in codes.split()
}
